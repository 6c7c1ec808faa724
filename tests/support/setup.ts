import fc from 'fast-check'
import { PROXY_VARIABLES } from '../../src/main/network/proxies'
import { prepareWindows } from './system'

prepareWindows()

// Every server here is on loopback, which a proxy of the developer's could not reach.
for (const name of PROXY_VARIABLES) delete process.env[name]

fc.configureGlobal({ seed: Number(process.env.STET_TEST_SEED ?? 1) })

// The developer's own instructions must not reach a test's model.
process.env.CLAUDE_CONFIG_DIR = process.env.CODEX_HOME = import.meta.filename
