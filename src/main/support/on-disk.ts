/** The installers keep the app in an archive that other programs cannot open. This gives the unpacked copy of a path. */
export const onDisk = (path: string): string => path.replace(/([\\/])app\.asar(?=[\\/])/, '$1app.asar.unpacked')
