import { logStart } from '../error-log'
import { installation } from '../installation'
import { untilAskedToEnd } from '../process-events'
import type { Profile } from '../profile'
import { createSession } from '../session'
import { startWebServer } from './server'
import { serveSocket } from './socket'

/** Serves the window until the process is told to end. Without a folder it starts on the first screen. */
export async function serve(profile: Profile, { folder, port }: { folder?: string; port: number }): Promise<void> {
  logStart(profile.home, 'web')
  const session = createSession({ profile, host: 'web' })
  // A fault in one feature must not take the terminals and running turns with it.
  process.on('uncaughtException', (error) => session.report('finish a task', error))
  try {
    if (folder !== undefined) await session.open(folder)
    const server = await startWebServer({
      port,
      pages: installation.renderer,
      connect: (socket) => serveSocket(socket, session, profile.log),
    })
    const ended = untilAskedToEnd()
    process.stdout.write(`Stet is running. Open this address, and keep it to yourself:\n${server.url}\n`)
    await ended
    await server.close()
  } finally {
    await session.close()
  }
}
