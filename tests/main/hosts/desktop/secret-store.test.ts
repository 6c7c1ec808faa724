import { createCipheriv, createDecipheriv, createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { desktopKeyStorages } from '../../../../src/main/hosts/desktop/secret-store'
import { createKeys } from '../../../../src/main/hosts/keys'
import { scratch } from '../../../support/fixtures'

/** Chromium's format: the name of a key, then AES with it. The first key encrypts. */
function storeWith(...tags: string[]) {
  const aes = (tag: string) =>
    ['aes-256-cbc', createHash('sha256').update(tag).digest(), Buffer.alloc(16, ' ')] as const
  return {
    async encryptStringAsync(text: string) {
      if (tags.length === 0) throw new Error('Encryption is not available')
      const cipher = createCipheriv(...aes(tags[0]))
      return Buffer.concat([Buffer.from(tags[0]), cipher.update(text), cipher.final()])
    },
    async decryptStringAsync(bytes: Buffer) {
      const tag = bytes.toString('latin1', 0, 3)
      if (!tags.includes(tag)) throw new Error('Error while decrypting')
      const cipher = createDecipheriv(...aes(tag))
      return { result: `${cipher.update(bytes.subarray(3))}${cipher.final()}`, shouldReEncrypt: tag !== tags[0] }
    },
  }
}

const keysIn = async (home: string, platform: string, ...tags: string[]) =>
  createKeys(async () => ({}), await desktopKeyStorages(home, storeWith(...tags), platform))

test.each([
  ['a keyring', 'linux', ['v11', 'v10'], 'api-key.encrypted', undefined],
  ['the Keychain', 'darwin', ['v10'], 'api-key.encrypted', undefined],
  ["only Chromium's public key", 'linux', ['v10'], 'api-key', /no secret store[^]*unencrypted[^]*GNOME Keyring/],
  ['a Keychain that was denied', 'darwin', [], 'api-key', /cannot be used[^]*unencrypted[^]*Keychain/],
])('with %s, the status says where the key is', async (_store, platform, tags, file, warning) => {
  const { home } = scratch()
  const keys = await keysIn(home, platform, ...tags)
  await keys.save('sk-one')
  const kind = warning ? 'file' : 'secret-store'
  expect(await keys.status()).toEqual({
    source: kind,
    savesTo: kind,
    path: join(home, file),
    warning: warning && expect.stringMatching(warning),
  })
  expect(readdirSync(home).filter((name) => name !== 'stet.log')).toEqual([file])
  expect(readFileSync(join(home, file), 'latin1').includes('sk-one')).toBe(kind === 'file')
  expect((await keys.current()).key).toBe('sk-one')
})

test('a key in a store that is locked is named, kept, and replaced by one that is entered meanwhile', async () => {
  const { home } = scratch()
  const [open, locked] = [await keysIn(home, 'linux', 'v11', 'v10'), await keysIn(home, 'linux', 'v10')]
  await open.save('sk-old')
  expect(await locked.status()).toMatchObject({ source: null, warning: expect.stringContaining('api-key.encrypted') })
  expect((await open.current()).key).toBe('sk-old')

  await locked.save('sk-new')
  expect((await open.current()).key).toBe('sk-new')
  await open.save('sk-newest')
  locked.remove()
  expect(readdirSync(home)).toEqual([])
})

test('a key under the public key is still read, is not called protected, and is once there is a keyring', async () => {
  const { home } = scratch()
  await (await keysIn(home, 'darwin', 'v10')).save('sk-one')
  expect(await (await keysIn(home, 'linux', 'v10')).current()).toMatchObject({ key: 'sk-one', source: 'file' })
  expect((await (await keysIn(home, 'linux', 'v11', 'v10')).current()).key).toBe('sk-one')
  expect(readFileSync(join(home, 'api-key.encrypted'), 'latin1')).toMatch(/^v11/)
})
