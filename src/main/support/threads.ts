import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads'
import { createBirpc, type BirpcReturn } from 'birpc'
import { waitAtMost } from './patience'
import { forSending, receivedFromWorker, receivedInWorker } from './thread-bytes'

type Jobs = Record<string, (...inputs: never[]) => unknown>

/** Arguments and results are structured clones, but a Buffer, also inside arrays and plain objects, stays one. */
export interface Thread<Api extends Jobs> {
  run<Name extends keyof Api & string>(
    name: Name,
    ...inputs: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>>
  /** Ends the worker and fails the jobs under way. A later job starts a new one. */
  close(): Promise<void>
}

interface Started {
  worker: Worker
  rpc: BirpcReturn<Record<string, (...inputs: unknown[]) => unknown>>
  jobsUnderWay: number
}

const EXIT = 'exit this thread'
const EXIT_PATIENCE_MS = 500

/** It is asked to exit first, since Node can abort the whole process when a worker is cut off in an `fs` call. */
async function endWorker({ worker, rpc }: Started): Promise<void> {
  // The answer never comes: the call fails when the worker has gone.
  await waitAtMost(EXIT_PATIENCE_MS, Promise.allSettled([rpc.$call(EXIT)]))
  await worker.terminate()
}

/** A worker that starts at its first job, and keeps the process alive only while it has one. It may call `offered`. */
export function openThread<Api extends Jobs>(
  modulePath: string,
  options?: WorkerOptions,
  offered: Jobs = {},
): Thread<Api> {
  let current: Started | undefined

  function start(): Started {
    const worker = new Worker(modulePath, options)
    const rpc: Started['rpc'] = createBirpc(offered, {
      post: (data) => worker.postMessage(data),
      on: (listener) => void worker.on('message', listener),
      timeout: -1,
    })
    const end = (error: Error): void => {
      if (current?.worker === worker) current = undefined
      rpc.$close(error)
    }
    worker.on('error', end)
    worker.on('exit', () => end(new Error('A worker thread ended before its job was done.')))
    return { worker, rpc, jobsUnderWay: 0 }
  }

  return {
    async run<Name extends keyof Api & string>(
      name: Name,
      ...inputs: Parameters<Api[Name]>
    ): Promise<Awaited<ReturnType<Api[Name]>>> {
      const started = (current ??= start())
      if (started.jobsUnderWay++ === 0) started.worker.ref()
      try {
        const output = await started.rpc.$call(name, ...(await forSending(inputs)))
        return (await receivedFromWorker(output)) as Awaited<ReturnType<Api[Name]>>
      } finally {
        if (--started.jobsUnderWay === 0) started.worker.unref()
      }
    },
    async close() {
      const started = current
      current = undefined
      if (started) await endWorker(started)
    },
  }
}

/** A worker that lasts only as long as `use`, so that the memory which its jobs needed is given back at once. */
export async function withThread<Api extends Jobs, Result>(
  modulePath: string,
  use: (thread: Thread<Api>) => Promise<Result>,
): Promise<Result> {
  const thread = openThread<Api>(modulePath)
  try {
    return await use(thread)
  } finally {
    await thread.close()
  }
}

/** Offers `jobs` to the thread that started this worker, and gives the way to call what that offers. */
export function serveThread<Offered extends Jobs>(jobs: Jobs): BirpcReturn<Offered, Jobs> {
  const port = parentPort
  if (!port) throw new Error('This module runs only as a worker.')
  const served = Object.entries(jobs).map(
    ([name, job]) => [name, async (...inputs: never[]) => forSending(await job(...receivedInWorker(inputs)))] as const,
  )
  return createBirpc<Offered, Jobs>(
    { ...Object.fromEntries(served), [EXIT]: () => process.exit() },
    {
      post: (data) => port.postMessage(data),
      on: (listener) => void port.on('message', listener),
      timeout: -1,
    },
  )
}
