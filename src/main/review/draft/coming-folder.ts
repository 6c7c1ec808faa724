import type { WorkFolder } from '../work-folder'

/** No tool may run in it until it is `ready`, which throws if it could not be made. */
export type ComingFolder = WorkFolder & { ready(): Promise<void> }

type Meanwhile = Pick<WorkFolder, 'draft' | 'resolve' | 'locate' | 'latestEntry' | 'sandbox'>

const NO_ERRORS = { texts: [], markTold: () => undefined }

/** An empty draft's folder while it is being made. It will equal the project, so `meanwhile` can read from there. */
export function comingFolder(opening: Promise<WorkFolder>, meanwhile: Meanwhile): ComingFolder {
  let opened: WorkFolder | undefined
  const made = opening.then((folder) => (opened = folder))
  const settled = Promise.allSettled([made])
  return {
    draft: meanwhile.draft,
    errors: {
      untold: () => opened?.errors?.untold() ?? NO_ERRORS,
      waitForUntold: async (signal) => (await made).errors?.waitForUntold(signal) ?? false,
    },
    resolve: (input) => (opened ?? meanwhile).resolve(input),
    locate: (path) => (opened ?? meanwhile).locate(path),
    latestEntry: () => (opened ?? meanwhile).latestEntry(),
    sandbox: () => (opened ?? meanwhile).sandbox(),
    propose: async (proposal, signal) => (await made).propose(proposal, signal),
    runInCopy: async (command) => (await made).runInCopy(command),
    holdCopy: async (call) => (await made).holdCopy(call),
    ready: async () => void (await made),
    async leave() {
      await settled
      await opened?.leave()
    },
  }
}
