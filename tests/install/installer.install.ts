// Uses the command that an installer has put on this machine, when STET_TEST_INSTALLED names it.
import { test } from 'vitest'
import { useInstalled } from './use-installed'

const command = process.env.STET_TEST_INSTALLED

test.runIf(command)("an installer's command runs a draft, and its app opens a window", async (context) => {
  context.expect(await useInstalled(command!, context)).toMatchObject({ Window: 'ok', Terminal: 'ok' })
})
