// Preloaded into `stet serve`. It times the gaps between the ticks of a timer on the main thread.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { Session } from 'node:inspector/promises'
import { isMainThread } from 'node:worker_threads'

const SCHEDULER_STATS = '/proc/thread-self/schedstat'
const hasSchedulerStats = existsSync(SCHEDULER_STATS)

/** How long this thread has stood ready while other programs had the cores. Only Linux tells. */
const queuedMs = () => (hasSchedulerStats ? Number(readFileSync(SCHEDULER_STATS, 'utf8').split(' ')[1]) / 1e6 : 0)

function watchStalls() {
  const longest = { wall: 0, own: 0 }
  let last = { at: performance.now(), queued: queuedMs() }
  const timer = setInterval(() => {
    const now = { at: performance.now(), queued: queuedMs() }
    longest.wall = Math.max(longest.wall, now.at - last.at)
    longest.own = Math.max(longest.own, now.at - last.at - (now.queued - last.queued))
    last = now
  }, 2)
  return () => (clearInterval(timer), longest)
}

async function startProfile(file) {
  const session = new Session()
  session.connect()
  await session.post('Profiler.enable')
  await session.post('Profiler.start')
  return async () => {
    writeFileSync(file, JSON.stringify((await session.post('Profiler.stop')).profile))
    session.disconnect()
  }
}

if (isMainThread) {
  // Shells and other children of the core are not measured.
  delete process.env.NODE_OPTIONS
  let stopWatching, saveProfile
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
    if (pathname === '/cpu') return response.end(JSON.stringify(process.cpuUsage()))
    if (pathname === '/start') {
      saveProfile = searchParams.has('profile') ? await startProfile(searchParams.get('profile')) : undefined
      stopWatching = watchStalls()
      return response.end()
    }
    const longest = stopWatching()
    await saveProfile?.()
    response.end(JSON.stringify(longest))
  })
  server.listen(0, '127.0.0.1', () => console.error(`Stall probe on port ${server.address().port}.`)).unref()
}
