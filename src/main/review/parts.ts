import type { Diagnostics } from '../diagnostics/types'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import type { Workspace } from '../workspace/types'
import type { Lane } from './lane'
import type { NewErrors } from './new-errors'
import type { Notices } from './notices'
import type { Proposals } from './proposals'
import type { SecretScan } from './secret-scan'
import type { WriteHooks } from '../permissions/write-hooks'

/** What the steps of a review work with. */
export interface Parts {
  workspace: Workspace
  settings: ProjectSettings
  diagnostics: Diagnostics
  hooks: WriteHooks
  report: Report
  differ: Differ
  proposals: Proposals
  notices: Notices
  newErrors: NewErrors
  scanForSecrets: SecretScan
  laneOf(conversation: string): Lane
}
