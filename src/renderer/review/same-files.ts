import type { FileDiff } from '../../shared/diff'

/** Keeps the object of each file that a new revision leaves as it was, so that its view is not drawn again. */
export function reusingFiles<File extends FileDiff>(previous: File[] | undefined, next: File[]): File[] {
  const byPath = new Map(previous?.map((file) => [file.path, file]))
  return next.map((file) => {
    const old = byPath.get(file.path)
    return old && JSON.stringify(old) === JSON.stringify(file) ? old : file
  })
}
