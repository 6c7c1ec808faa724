/** What has become of one folder's files. Whichever thread comes first takes them. */
export const CLAIM = { free: 0, taken: 1, same: 2 }

/** A file's size, its two times and its inode. */
export const NUMBERS_PER_STAMP = 4

export interface CheckOrder {
  root: string
  /** Each ends in a NUL. */
  paths: string
  stamps: Float64Array
  /** How many paths each folder has. */
  counts: Int32Array
  /** One for each folder, in shared memory. */
  claims: Int32Array
}
