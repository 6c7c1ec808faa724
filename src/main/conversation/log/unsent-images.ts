// The images of messages that are still being written. They are too large for the preferences, which hold the text.
import type { PromptImage } from '../../../shared/conversation'
import type { Database } from '../../store/store'

export function readUnsentImages(db: Database, name: string): PromptImage[] {
  const row = db.get<{ images: string }>('SELECT images FROM unsent_images WHERE name = ?', [name])
  return row ? (JSON.parse(row.images) as PromptImage[]) : []
}

export function writeUnsentImages(db: Database, name: string, images: PromptImage[]): void {
  if (images.length === 0) db.run('DELETE FROM unsent_images WHERE name = ?', [name])
  else db.run('INSERT OR REPLACE INTO unsent_images VALUES (?, ?)', [name, JSON.stringify(images)])
}
