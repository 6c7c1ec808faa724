import type { StampChecker } from '../../workspace/stamp-check/stamp-checker'
import type { TrackedProject } from '../../workspace/tracked-project'
import type { CopyDisk } from './disk'
import type { Manifest } from './manifest'
import type { Originals } from './originals'

/** A copy's files and Stet's record of them: what each step of the worker works on. */
export interface TrackedCopy {
  project: TrackedProject
  checker: StampChecker
  disk: CopyDisk
  manifest: Manifest
  originals: Originals
}
