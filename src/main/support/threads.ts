import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads'
import { createBirpc, type BirpcReturn } from 'birpc'

type Jobs = Record<string, (...inputs: never[]) => unknown>

/** Arguments and results are structured clones, so a Buffer arrives as a plain Uint8Array. */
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

/** A worker that starts at its first job, and keeps the process alive only while it has one. */
export function openThread<Api extends Jobs>(modulePath: string, options?: WorkerOptions): Thread<Api> {
  let current: Started | undefined

  function start(): Started {
    const worker = new Worker(modulePath, options)
    const rpc: Started['rpc'] = createBirpc(
      {},
      { post: (data) => worker.postMessage(data), on: (listener) => void worker.on('message', listener), timeout: -1 },
    )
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
        return (await started.rpc.$call(name, ...inputs)) as Awaited<ReturnType<Api[Name]>>
      } finally {
        if (--started.jobsUnderWay === 0) started.worker.unref()
      }
    },
    async close() {
      const started = current
      current = undefined
      await started?.worker.terminate()
    },
  }
}

/** Offers `jobs` to the thread that started this worker. */
export function serveThread(jobs: Jobs): void {
  const port = parentPort
  if (!port) throw new Error('This module runs only as a worker.')
  createBirpc(jobs, { post: (data) => port.postMessage(data), on: (listener) => void port.on('message', listener) })
}

/** A Buffer over the same memory, for bytes that crossed between threads. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
