/** Paths here are relative to the project, with `/`. The project's own folder is the empty path. */

/** The project's own folder as a thing that can change: its mode. */
export const OWN_FOLDER = '.'

export const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0))

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export const childOf = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name)

/** Outermost first, without the project's own folder. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = []
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) ancestors.push(path.slice(0, end))
  return ancestors
}

/** A folder sorts before what is in it. */
export const byPath = (a: { path: string }, b: { path: string }): number =>
  a.path < b.path ? -1 : Number(a.path > b.path)
