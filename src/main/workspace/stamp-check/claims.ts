/** What has become of one folder's files. Whichever thread comes first takes them. */
export const CLAIM = { free: 0, taken: 1, same: 2 }

/** A file's size, its two times and its inode. */
export const NUMBERS_PER_STAMP = 4

/** All but `root` is in shared memory. */
export interface CheckOrder {
  root: string
  /** In UTF-8, each ending in a NUL. */
  paths: ArrayBufferLike
  stamps: Float64Array
  /** For each folder and after the last, where its paths start and where its stamps do. */
  starts: Int32Array
  /** One for each folder. */
  claims: Int32Array
}
