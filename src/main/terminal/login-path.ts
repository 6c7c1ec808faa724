import { delimiter } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'

const PATIENCE_MS = 5000

/**
 * An app started from a dock or a menu lacks the PATH that the person's profile sets. This adds it.
 * It stops waiting for a slow profile, whose PATH is then added when it comes.
 */
export async function adoptLoginPath(): Promise<void> {
  if (process.platform === 'win32') return
  const { shellEnv } = await import('shell-env')
  const adopted = shellEnv().then(({ PATH: login = '' }) => {
    const own = process.env.PATH ?? ''
    // Started from a shell, Stet keeps that shell's order, such as an active virtual environment.
    const paths = process.env.TERM ? [own, login] : [login, own]
    process.env.PATH = [...new Set(paths.flatMap((path) => path.split(delimiter)))].filter(Boolean).join(delimiter)
  })
  await Promise.race([adopted, delay(PATIENCE_MS, undefined, { ref: false })])
}
