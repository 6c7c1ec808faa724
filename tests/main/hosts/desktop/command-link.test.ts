import { readFileSync, readlinkSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { linkCommand } from '../../../../src/main/hosts/desktop/command-link'
import { scratch } from '../../../support/fixtures'

test.skipIf(process.platform === 'win32')(
  'the link replaces one to an app that is gone, and nothing else',
  async () => {
    const { root } = scratch({ 'Old.app/stet': 'old', 'Stet.app/stet': 'new' })
    const [old, command, link] = ['Old.app/stet', 'Stet.app/stet', 'local/bin/stet'].map((path) => join(root, path))
    expect([await linkCommand(old, link), await linkCommand(old, link)]).toEqual([true, true])

    await expect(linkCommand(command, link)).rejects.toThrow('is another program')
    expect(readFileSync(link, 'utf8')).toBe('old')

    rmSync(old)
    await linkCommand(command, link)
    expect(readlinkSync(link)).toBe(command)
  },
)
