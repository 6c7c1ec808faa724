import type { Publish } from '../../shared/contract'
import type { Permissions } from '../permissions/permissions'
import type { Reviews } from '../review/reviews'
import type { ProjectSettings } from '../settings/types'
import type { Store } from '../store/store'
import type { Report } from '../support/errors'
import type { Terminals } from '../terminal/terminals'
import type { Workspace } from '../workspace/types'
import type { Catalog } from '../providers/catalog'
import type { Model } from '../providers/model'

export interface ConversationsOptions {
  home: string
  store: Store
  workspace: Workspace
  settings: ProjectSettings
  reviews: Reviews
  permissions: Permissions
  terminals: Terminals
  model: Model
  publish: Publish
  report: Report
  /** Cards are declined with nobody looking at them, so a rejection is no review. */
  isUnattended?: boolean
}

/** What the conversations of one project share. */
export interface Services extends ConversationsOptions {
  catalog: Catalog
}
