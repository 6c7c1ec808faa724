import { GitCommitHorizontal } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import type { Since } from '../../shared/changes'
import { runAction } from '../actions'
import { useCurrentSummary } from '../conversation/conversations'
import type { Composer } from '../conversation/prompt/use-composer'
import type { KeyHandlers } from '../review/keys'
import type { PageOfChanges } from '../review/page/open-page'
import { PageFrame } from '../review/page/page-frame'
import { Badge, Button, ErrorState, LoadingState, Select } from '../ui'
import { ChangedFiles, type ChangedFilesProps } from './changed-files'
import { useGit } from './git-state'
import { useChangedFiles } from './use-changed-files'

const LAST_COMMIT: Since = { kind: 'commit' }
const START: Since = { kind: 'entry', entry: 1 }

function nameOf(since: Since): string {
  if (since.kind === 'commit') return 'since the last commit'
  if (since.kind === 'message') return 'since your message'
  return since.entry === 1 ? 'since the timeline began' : `since before #${since.entry}`
}

interface ProjectChangesProps {
  root: string
  page: PageOfChanges
  composer: Composer
}

/** The Changes page: what differs between the project and an earlier point. */
export function ProjectChanges({ root, page, composer }: ProjectChangesProps): ReactNode {
  const git = useGit()
  const keys = useRef<() => KeyHandlers>(null)
  const [picked, setPicked] = useState<{ on: PageOfChanges; name: string }>()
  const pick = (name: string): void => setPicked({ on: page, name })
  const offered = [page.since, git?.head ? LAST_COMMIT : undefined, START].filter((point) => point !== undefined)
  const points = new Map(offered.map((point) => [nameOf(point), point]))
  const since = (picked?.on === page ? points.get(picked.name) : undefined) ?? offered[0] ?? START
  const name = nameOf(since)
  const head = (since.kind === 'commit' && git?.head) || undefined

  const options = [...points.keys()].map((value) => ({ value, label: value }))
  const tools = git?.head ? (
    !head && (
      <Button size="sm" variant="ghost" icon={GitCommitHorizontal} onClick={() => pick(nameOf(LAST_COMMIT))}>
        Commit…
      </Button>
    )
  ) : (
    <Badge tone={git?.problem ? 'waiting' : 'neutral'} title={git?.problem}>
      {git?.problem ? 'Git cannot open the repository' : 'No git repository'}
    </Badge>
  )
  return (
    <PageFrame
      title="Changes"
      heading={git && <Select label="Since" variant="ghost" value={name} options={options} onChange={pick} />}
      tools={git && tools}
      isAgentWaiting={(useCurrentSummary()?.waiting ?? 0) > 0}
      keys={() => keys.current?.()}
      leave={() => runAction('prompt.focus')}
    >
      {git ? (
        <Loading key={JSON.stringify(since)} {...{ root, composer, since, head, keys }} firstPath={page.path} />
      ) : (
        <LoadingState />
      )}
    </PageFrame>
  )
}

function Loading(props: Omit<ChangedFilesProps, 'files'>): ReactNode {
  const { data: files, error, reload } = useChangedFiles(props.since)
  if (files) return <ChangedFiles {...props} files={files} />
  return error === undefined ? <LoadingState /> : <ErrorState message={error} onRetry={reload} />
}
