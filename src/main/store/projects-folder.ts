import { resolve } from 'node:path'

/** Where each project has its data folder. */
export const projectsFolderOf = (home: string): string => resolve(home, 'projects')
