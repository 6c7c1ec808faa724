import type { FileDiagnostics } from '../../../shared/review'
import type { DraftStates } from '../../drafts/types'
import { groupedBy } from '../../support/grouped-by'
import type { Finding } from './copy-inspector'
import { keyOfStates } from './runs'
import type { SpareCopy } from './spare-copy'
import type { Subject, SurveyedFile } from './survey'

/** The problems that the project has without a draft. Each file is asked about once while the project stays the same. */
export class Baseline {
  #known = { key: '', findings: new Map<string, Finding | undefined>() }

  constructor(
    private readonly spare: SpareCopy,
    private readonly keyOfProject: () => string,
  ) {}

  /** What is new in these files, by path. A sub-agent's draft is compared with what lies `beneath` it. */
  async compare(
    files: SurveyedFile[],
    { encodings }: Subject,
    beneath: DraftStates,
    signal: AbortSignal,
  ): Promise<Map<string, FileDiagnostics>> {
    const key = `${this.keyOfProject()} ${keyOfStates(beneath)}`
    if (this.#known.key !== key) this.#known = { key, findings: new Map() }
    const known = this.#known.findings
    const before = new Map(known)
    const due = files.filter(({ origin, finding }) => origin !== undefined && !known.has(origin) && 'text' in finding)
    if (due.length > 0) {
      await this.spare.holding(beneath, signal, async (inspector) => {
        inspector.follow([], key)
        for (const [spec, share] of groupedBy(due, (file) => file.spec)) {
          const origins = share.flatMap(({ origin }) => origin ?? [])
          const found = await inspector.inspect(spec, origins, { encodings, signal })
          for (const origin of origins) {
            const finding = found.get(origin)
            before.set(origin, finding)
            if (!finding || 'text' in finding) known.set(origin, finding)
          }
        }
      })
    }
    const { diagnosticsOf } = await import('./file-diagnostics')
    return new Map(files.map((file) => [file.path, diagnosticsOf(file, before.get(file.origin ?? ''))]))
  }
}
