import type { ReactNode } from 'react'
import type { Staging } from '../../shared/changes'
import { Badge } from '../ui'

export function StagedBadge({ staged }: { staged: Staging | undefined }): ReactNode {
  return staged && <Badge>{staged === 'wholly' ? 'Staged' : 'Partly staged'}</Badge>
}
