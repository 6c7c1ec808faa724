import { join } from 'node:path'
import { safeStorage } from 'electron'
import { writePrivately } from '../../settings/home'
import { messageOf } from '../../support/errors'
import { removeOwn } from '../../support/held-files'
import { readOptional } from '../../support/read-optional'
import { fileKeyStorage, type KeyStorage, type KeyStorages } from '../keys'

const KEPT_IN_A_FILE = 'A key that you enter is kept unencrypted, in a file that only you can read.'

function secretKeyStorage(home: string): KeyStorage {
  const pathOf = (slot: string): string => join(home, `${slot}.encrypted`)
  const write = async (slot: string, key: string): Promise<void> =>
    writePrivately(pathOf(slot), await safeStorage.encryptStringAsync(key))
  return {
    kind: 'secret-store',
    write,
    async read(slot) {
      const encrypted = readOptional(pathOf(slot))
      if (!encrypted) return undefined
      const { result, shouldReEncrypt } = await safeStorage.decryptStringAsync(encrypted)
      if (shouldReEncrypt) await write(slot, result)
      return result
    },
    remove: (slot) => removeOwn(pathOf(slot)),
  }
}

async function hasSecretStore(): Promise<boolean> {
  // Without a keyring, Linux "encrypts" with a password that everyone knows.
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return false
  return safeStorage.isAsyncEncryptionAvailable()
}

/** A secret store that is absent or broken must not keep the app from starting. */
export async function desktopVaults(home: string): Promise<KeyStorages> {
  const file = fileKeyStorage(home)
  const inTheClear = (cause: string): [KeyStorage] => [{ ...file, warning: `${cause} ${KEPT_IN_A_FILE}` }]
  try {
    if (await hasSecretStore()) return [secretKeyStorage(home), file]
    return inTheClear('This system has no secret store, such as GNOME Keyring or KWallet.')
  } catch (error) {
    return inTheClear(`The system's secret store does not answer (${messageOf(error)}).`)
  }
}
