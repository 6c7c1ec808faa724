import { ExternalLink } from 'lucide-react'
import { lazy, Suspense, type ReactNode } from 'react'
import { useConversations } from '../conversation/conversations'
import type { FilePlace } from '../conversation/markdown/file-places'
import { call } from '../core'
import { createProjectStore } from '../shown-project'
import { Button, Dialog, ErrorState, LoadingState, plural, showError, useCommand } from '../ui'
import styles from './changes.module.css'

const CodeFile = lazy(() => import('../diff/code/code-file'))

/** Outside the reply that names it, which unmounts when it scrolls out of sight. */
const useViewed = createProjectStore<{ place?: FilePlace }>(() => ({}))

export const viewFile = (place: FilePlace | undefined): void => useViewed.setState({ place })

/** A file that a reply names, to read. */
export function FileViewer(): ReactNode {
  const { place } = useViewed()
  return place && <FileDialog {...place} />
}

function FileDialog({ path, line, lastLine }: FilePlace): ReactNode {
  const conversation = useConversations(({ current }) => current ?? undefined)
  const { data: file, error } = useCommand('changes.viewFile', { conversation, path })
  const lineCount = file ? file.text.replace(/\n$/, '').split('\n').length : Infinity
  const remarks = [
    file?.isFromDraft && 'As the draft has it.',
    line > lineCount && `The file has only ${plural(lineCount, 'line')}.`,
  ].filter(Boolean)
  const openButton = file && !file.isFromDraft && (
    <Button
      icon={ExternalLink}
      onClick={() => void call('review.openInEditor', { path: file.path, line }).catch(showError)}
    >
      Open in editor
    </Button>
  )
  return (
    <Dialog
      title={`${file?.path ?? path}:${line}`}
      description={remarks.join(' ')}
      size="lg"
      flush
      footer={openButton}
      onClose={() => viewFile(undefined)}
    >
      <div className={styles.viewer} data-failed={error !== undefined || undefined}>
        {error !== undefined ? (
          <ErrorState title="This file cannot be shown" message={error} />
        ) : (
          <Suspense fallback={<LoadingState />}>
            {file ? (
              <CodeFile {...file} first={Math.min(line, lineCount)} last={Math.min(lastLine, lineCount)} />
            ) : (
              <LoadingState />
            )}
          </Suspense>
        )}
      </div>
    </Dialog>
  )
}
