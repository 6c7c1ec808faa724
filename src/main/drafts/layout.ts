import { join } from 'node:path'

type Part = 'root' | 'manifest' | 'listings' | 'originals' | 'staging' | 'layers'

/** What is in one draft folder. docs/contributing/storage.md explains it. */
export const layoutOf = (folder: string): Record<Part, string> => ({
  root: join(folder, 'files'),
  manifest: join(folder, 'manifest.jsonl'),
  listings: join(folder, 'listings.json'),
  originals: join(folder, 'originals'),
  staging: join(folder, 'staging'),
  layers: join(folder, 'layers'),
})
