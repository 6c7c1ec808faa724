/** One string crosses between threads many times faster than an array of them. Each path ends in a NUL. */
export const joinPaths = (paths: string[]): string => [...paths, ''].join('\0')

export const splitPaths = (joined: string): string[] => joined.split('\0').slice(0, -1)
