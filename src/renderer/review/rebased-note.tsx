import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { Strip } from '../diff/notes'
import type { Review } from './use-review'

export function RebasedNote({ review: { summary, files } }: { review: Review }): ReactNode {
  if (!summary.rebased || files.some(({ conflict }) => conflict)) return null
  return (
    <Strip icon={History} tone="warning" role="status">
      {files.length === 1 ? 'The file' : 'A file'} changed while this waited. The edit was merged onto the new text.
    </Strip>
  )
}
