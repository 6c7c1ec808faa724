import { join } from 'node:path'

/** What is in one draft folder. docs/contributing/storage.md explains it. */
export const layoutOf = (folder: string): Record<'root' | 'manifest' | 'originals' | 'staging' | 'layers', string> => ({
  root: join(folder, 'files'),
  manifest: join(folder, 'manifest.jsonl'),
  originals: join(folder, 'originals'),
  staging: join(folder, 'staging'),
  layers: join(folder, 'layers'),
})
