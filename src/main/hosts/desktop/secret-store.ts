import type { SafeStorage } from 'electron'
import { writePrivately } from '../../settings/home'
import { UserError, type Report } from '../../support/errors'
import { removeOwn } from '../../support/held-files'
import { readOptional } from '../../support/read-optional'
import { openErrorLog } from '../error-log'
import { encryptedKeyPath, fileKeyStorage, type KeyStorage, type KeyStorages } from '../keys'

type Cipher = Pick<SafeStorage, 'encryptStringAsync' | 'decryptStringAsync'>

const SAMPLE = 'Does this come back?'
/** Chromium starts a text with the name of its key. On Linux this one is a constant in Chromium's source. */
const PUBLIC_KEY_TAG = 'v10'

const cureOn = (platform: string): string =>
  platform === 'darwin'
    ? 'To use the Keychain, start Stet again and allow it.'
    : platform === 'linux'
      ? 'To have it encrypted, unlock GNOME Keyring or KWallet and start Stet again.'
      : 'Start Stet again to try once more.'

function secretKeyStorage(home: string, cipher: Cipher): KeyStorage {
  const pathOf = (slot: string): string => encryptedKeyPath(home, slot)
  const write = async (slot: string, key: string): Promise<void> =>
    writePrivately(pathOf(slot), await cipher.encryptStringAsync(key))
  return {
    kind: 'secret-store',
    write,
    async read(slot) {
      const path = pathOf(slot)
      const encrypted = readOptional(path)
      if (!encrypted) return undefined
      try {
        const { result, shouldReEncrypt } = await cipher.decryptStringAsync(encrypted)
        if (shouldReEncrypt) await write(slot, result)
        return { key: result, path }
      } catch (cause) {
        throw new UserError(
          `The system's secret store does not open the key in ${path}. Unlock the store and start Stet again, or enter the key again.`,
          { cause },
        )
      }
    },
    remove: (slot) => removeOwn(pathOf(slot)),
  }
}

/** It has to be tried: Electron calls encryption available even when the Keychain was denied, or there is no keyring. */
async function whyUnprotected(cipher: Cipher, platform: string, log: Report): Promise<string | undefined> {
  try {
    const encrypted = await cipher.encryptStringAsync(SAMPLE)
    if (platform === 'linux' && encrypted.toString('latin1').startsWith(PUBLIC_KEY_TAG)) {
      return 'This system has no secret store that is unlocked.'
    }
    const { result } = await cipher.decryptStringAsync(encrypted)
    return result === SAMPLE ? undefined : "The system's secret store does not give back what it is given."
  } catch (error) {
    log('use the secret store', error)
    return "The system's secret store cannot be used: it is locked, was denied or is not there."
  }
}

/** A secret store that is absent or broken must not keep the app from starting. */
export async function desktopKeyStorages(home: string, cipher: Cipher, platform: string): Promise<KeyStorages> {
  const [secret, file] = [secretKeyStorage(home, cipher), fileKeyStorage(home)]
  const cause = await whyUnprotected(cipher, platform, openErrorLog(home))
  if (!cause) return [secret, file]
  return [
    {
      kind: 'file',
      warning: `${cause} A key that you enter is kept unencrypted in ${home}. ${cureOn(platform)}`,
      // A key that was encrypted on a better day is named, and not passed over in silence.
      read: async (slot) => (await file.read(slot)) ?? secret.read(slot),
      async write(slot, key) {
        await file.write(slot, key)
        // It would come first again once the store is back.
        secret.remove(slot)
      },
      remove(slot) {
        for (const storage of [file, secret]) storage.remove(slot)
      },
    },
  ]
}
