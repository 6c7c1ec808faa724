import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { KeyStatus } from '../../shared/app'
import { writePrivately } from '../settings/home'
import { messageOf, UserError } from '../support/errors'
import { removeOwn } from '../support/held-files'
import { readOptional } from '../support/read-optional'
import type { Credentials } from './credentials'

interface StoredKey {
  key: string
  path: string
}

/** A place where the keys that the person entered are kept, each in a slot of its own. */
export interface KeyStorage {
  kind: KeyStatus['savesTo']
  warning?: string
  read(slot: string): Promise<StoredKey | undefined> | StoredKey | undefined
  write(slot: string, key: string): Promise<void> | void
  remove(slot: string): void
}

export type KeyStorages = [KeyStorage, ...KeyStorage[]]

export interface Keys {
  slot: string
  /** With a key or with a token, never both. */
  current(): Promise<Credentials>
  status(): Promise<KeyStatus>
  save(key: string): Promise<void>
  remove(): void
}

/** Where the desktop app keeps a key that the system's secret store protects. */
export const encryptedKeyPath = (home: string, slot: string): string => join(home, `${slot}.encrypted`)

export function fileKeyStorage(home: string): KeyStorage {
  return {
    kind: 'file',
    read(slot) {
      const path = join(home, slot)
      const bytes = readOptional(path)
      if (!bytes) return undefined
      if (process.platform !== 'win32' && (statSync(path).mode & 0o077) !== 0) {
        throw new UserError(`Other users can read ${path}, so Stet does not use the key in it. Run chmod 600 on it.`)
      }
      const key = bytes.toString().trim()
      return key ? { key, path } : undefined
    },
    write: (slot, key) => writePrivately(join(home, slot), `${key}\n`),
    remove: (slot) => removeOwn(join(home, slot)),
  }
}

export function assertKey(key: string): void {
  if (!/^[\x21-\x7e]+$/.test(key))
    throw new UserError('That is not an API key: it holds a space or an unusual character.')
}

/**
 * The environment's key comes first, until the person enters another, and its token last. A new key goes into the
 * first storage.
 */
export function createKeys(environment: () => Promise<Credentials>, storages: KeyStorages, slot = 'api-key'): Keys {
  const [preferred] = storages
  let isEnvironmentReplaced = false

  async function find(): Promise<Credentials & Pick<KeyStatus, 'source' | 'path'>> {
    const { key, token, headers } = await environment()
    if (key && !isEnvironmentReplaced) return { key, headers, source: 'environment' }
    for (const storage of storages) {
      const stored = await storage.read(slot)
      if (stored) return { ...stored, headers, source: storage.kind }
    }
    return { token, headers, source: token ? 'environment' : null }
  }

  return {
    slot,
    current: find,
    async status() {
      try {
        const { source, path } = await find()
        return { source, path, savesTo: preferred.kind, warning: preferred.warning }
      } catch (error) {
        return { source: null, savesTo: preferred.kind, warning: messageOf(error) }
      }
    },
    async save(key) {
      assertKey(key)
      await preferred.write(slot, key)
      isEnvironmentReplaced = true
    },
    remove() {
      for (const storage of storages) storage.remove(slot)
      isEnvironmentReplaced = false
    },
  }
}
