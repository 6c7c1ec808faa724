import { readFileSync } from 'node:fs'
import { delimiter } from 'node:path'
import { expect } from 'vitest'
import type { Block } from '../support/api-rules'
import { startScriptedApi } from '../support/scripted-api'
import { spawnStet } from '../support/stet-process'

/** Without the language servers that the tests install, whose work would share the cores. */
const PATH = process.env.PATH?.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter)

/** Only Linux tells. */
function peakMbOf(pid?: number) {
  if (process.platform !== 'linux') return NaN
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024
}

/**
 * Has `stet run` make the calls one after another. The start is from launch to the first request, and a call's time
 * from the request that it answers to the next.
 */
export async function timeRun<Group extends string>(
  { root, home }: { root: string; home: string },
  flags: string[],
  groups: Record<Group, Block[]>,
) {
  const api = await startScriptedApi()
  const calls = Object.entries<Block[]>(groups).flatMap(([group, blocks]) => blocks.map((block) => ({ group, block })))
  const replies = [...calls.map(({ block }) => api.reply(block)), api.reply('Done.').held()]
  const arrivals = Promise.all(replies.map(({ request }) => request.then(() => performance.now())))
  const launchedAt = performance.now()
  const { child, ended } = spawnStet(['run', ...flags, 'Go'], { home, cwd: root, env: { ...api.env, PATH } })
  const times = await Promise.race([arrivals, ended.then(({ stderr }) => Promise.reject(new Error(stderr)))])
  const peakMb = peakMbOf(child.pid)
  replies.at(-1)!.release()
  expect(await ended).toMatchObject({ status: 0 })
  await api.close()
  expect(api.requests.flatMap(({ results }) => results).filter(({ isError }) => isError)).toEqual([])

  const msOf = (wanted: Group) =>
    calls.flatMap(({ group }, at) => (group === wanted ? [times[at + 1] - times[at]] : []))
  return { startMs: times[0] - launchedAt, msOf, peakMb }
}
