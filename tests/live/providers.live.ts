// This spends tokens: a few requests for each provider whose key is set.
import { expect, test } from 'vitest'
import { AFTER, makeRealEdit, providersWithKeys } from './real-edit'

const providers = providersWithKeys(process.env)

test('at least one key is set', () => expect(providers.length).toBeGreaterThan(0))

for (const provider of providers) {
  test(`${provider.name} makes an edit`, async () => expect(await makeRealEdit(provider)).toBe(AFTER))
}
