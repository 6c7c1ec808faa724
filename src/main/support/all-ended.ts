/** As `Promise.all`, but it fails only once every job has ended, so that none goes on unseen. */
export async function allEnded(jobs: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(jobs)) if (result.status === 'rejected') throw result.reason
}
