// Makes one Read and one Edit in a process of its own, so that its peak memory is that of those calls.
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as nextTimer } from 'node:timers/promises'
import { fileTools } from '../../../src/main/tools/file-tools'
import { createReads } from '../../../src/main/tools/reads/reads'
import { runCalls } from '../../../src/main/tools/run-calls'
import { resolvePath } from '../../../src/main/workspace/paths'
import { DEFAULT_SETTINGS } from '../../../src/shared/settings-defaults'

async function measure({ root, input }) {
  let written
  const folder = {
    resolve: (path) => resolvePath(root, path),
    locate: (path) => join(root, path),
    latestEntry: () => 0,
    async propose({ changes }) {
      written = changes[0].after.hash
      return { kind: 'applied', changes, altered: false, report: '' }
    },
  }
  const settings = { current: () => ({ ...DEFAULT_SETTINGS, permissions: { allow: [], deny: [] } }) }
  const parts = { workspace: { root }, settings, folder }
  const context = {
    ...parts,
    reads: createReads(settings),
    signal: new AbortController().signal,
    report: console.error,
    touched() {},
    isPlanning: () => false,
  }
  const call = (name, input) =>
    runCalls([{ id: name, name, input }], fileTools, context, { progress() {}, finished() {} })

  const idleBytes = process.memoryUsage.rss()
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  await nextTimer(5)
  await call('Read', { file_path: input.file_path, limit: 1 })
  const start = performance.now()
  const [{ refusal, content }] = await call('Edit', input)
  const ms = performance.now() - start
  await nextTimer(5)
  const peakMb = (process.resourceUsage().maxRSS * 1024 - idleBytes) / 1e6
  return { written, refusal, content, ms, peakMb, stallMs: delay.max / 1e6 }
}

void measure(JSON.parse(process.argv[2])).then((result) => console.log(JSON.stringify(result)))
