import type { DraftStatus } from '../../../shared/draft'
import type { DraftFolders, Fingerprint } from '../../drafts/types'
import type { Change } from '../../history/file-state'
import type { ProjectSettings } from '../../settings/types'
import { appliedFiles, keptChanges, proposedStates, statesOf } from '../file-list'
import type { FileUnderReview } from '../file/file-under-review'
import type { Checks } from './checks'
import { keyOfStates, viewOfRun, type Runs } from './runs'

/** Says what has run in a draft, and whether that still holds for its files. */
export class RunReport {
  constructor(
    private readonly runs: Runs,
    private readonly checks: Checks,
    private readonly folders: Pick<DraftFolders, 'fingerprintOf'>,
    private readonly settings: ProjectSettings,
  ) {}

  async of(draft: string, files: FileUnderReview[]): Promise<Pick<DraftStatus, 'runs' | 'lent'>> {
    const all = [...this.runs.of(draft), ...this.checks.runningIn(draft)]
    const kept = keptChanges(appliedFiles(files))
    const present = {
      fingerprint: all.length > 0 ? await this.fingerprintAfter(kept) : '',
      keptKey: keyOfStates(statesOf(kept)),
      proposedKey: keyOfStates(proposedStates(files)),
    }
    const lent = new Map<string, Set<string>>()
    for (const { run } of all)
      for (const folder of run.lentWrites) lent.set(folder, (lent.get(folder) ?? new Set()).add(run.command))
    return {
      runs: all.map(({ id, run }) => viewOfRun(id, run, present, this.settings.current().checks)),
      lent: [...lent].map(([folder, commands]) => ({ folder, commands: [...commands] })),
    }
  }

  output(draft: string, run: number): string {
    return this.checks.runningIn(draft).find(({ id }) => id === run)?.shown ?? this.runs.output(draft, run) ?? ''
  }

  /** Of the project as these changes would leave it. */
  fingerprintAfter(changes: Change[]): Promise<Fingerprint> {
    return this.folders.fingerprintOf(statesOf(changes))
  }
}
