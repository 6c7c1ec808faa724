import { delimiter } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { PROXY_VARIABLES } from '../../network/proxies'
import type { Report } from '../../support/errors'
import { takeCredentials, type Credentials } from '../credentials'

const PATIENCE_MS = 5000
const CONNECTION_VARIABLES = [...PROXY_VARIABLES, 'NODE_EXTRA_CA_CERTS', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_WORKSPACE_ID']

function addPath(login: string, isFromShell: boolean): void {
  const own = process.env.PATH ?? ''
  // A shell's own order is kept, such as an active virtual environment.
  const paths = isFromShell ? [own, login] : [login, own]
  process.env.PATH = [...new Set(paths.flatMap((path) => path.split(delimiter)))].filter(Boolean).join(delimiter)
}

/**
 * An app started from a dock or a menu lacks what the person's profile sets. This adds its PATH, proxy and endpoint to
 * the environment, and gives the credentials. A slow profile is not waited for, and counts from when it has run.
 */
export function adoptLoginEnvironment(own: Credentials, report: Report): () => Promise<Credentials> {
  const isFromShell = Boolean(process.env.TERM)
  let credentials = own

  async function adopt(): Promise<void> {
    const { shellEnv } = await import('shell-env')
    const login = { ...(await shellEnv()) }
    addPath(login.PATH ?? '', isFromShell)
    // What a shell does not pass on was unset on purpose.
    if (isFromShell) return
    for (const name of CONNECTION_VARIABLES) if (login[name]) process.env[name] ??= login[name]
    // Custom headers are left: the library cuts a value of several lines.
    const found = { ...takeCredentials(login), headers: own.headers }
    credentials = { ...(own.key || own.token ? own : found), variables: { ...login, ...own.variables } }
  }

  if (process.platform === 'win32') return () => Promise.resolve(own)
  const adopted = adopt().catch((error: unknown) => report("read your login shell's environment", error))
  const waited = isFromShell
    ? Promise.resolve()
    : Promise.race([adopted, delay(PATIENCE_MS, undefined, { ref: false })])
  return () => waited.then(() => credentials)
}
