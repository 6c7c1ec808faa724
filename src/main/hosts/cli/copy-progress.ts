import type { CopyProgress } from '../../drafts/types'

/** How often a log or a pipe gets a line. */
const LINE_MS = 2000
const CLEAR_LINE = '\r\x1b[K'

/** Shows on standard error how far a draft's copy has come. A terminal gets one line, which goes when it is done. */
export function copyProgress(): { show(progress: CopyProgress): void; end(): void } {
  const { stderr } = process
  let shownAt: number | undefined

  function end(): void {
    if (shownAt !== undefined && stderr.isTTY) stderr.write(CLEAR_LINE)
    shownAt = undefined
  }

  function show({ done, total }: CopyProgress): void {
    if (done >= total) return end()
    if (!stderr.isTTY && shownAt !== undefined && Date.now() - shownAt < LINE_MS) return
    shownAt = Date.now()
    const line = `Copying the project: ${done} of ${total} files`
    stderr.write(stderr.isTTY ? `${CLEAR_LINE}${line}` : `${line}\n`)
  }

  return { show, end }
}
