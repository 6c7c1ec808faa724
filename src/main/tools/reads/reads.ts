import type { FileContent } from '../../history/file-content'
import type { WorkFolder } from '../../review/work-folder'
import { hiddenBy } from '../../permissions/path-rules'
import type { ProjectSettings } from '../../settings/types'
import type { ChangedLines } from '../../text/edit/apply-edits'
import { diffSince, presentContent, READ_AGAIN, WAS_DELETED } from './changes'
import { ALL_LINES, movedBy, without, type LineRange } from './line-ranges'
import { releaseOldContents, viewOfContent, type SeenFile } from './views'

/** A file that changed after the agent read it. */
export interface ReadNotice {
  path: string
  /** A unified diff, or words that say the file was deleted or must be read again. */
  text: string
}

/** A write that was offered earlier in the present reply. */
export interface PastWrite {
  path: string
  /** The call's input, but for the spelling of its path. */
  call: string
  before: FileContent | null
  after: FileContent | null
  wasRejected: boolean
}

/** What one agent has been sent of each file. */
export interface Reads {
  /** Finds the read files that differ now, and makes the agent's view of them current. */
  takeNotices(folder: Pick<WorkFolder, 'locate' | 'resolve'>): Promise<ReadNotice[]>
  has(path: string): boolean
  clear(): void

  /** What the agent knew when it made the present reply, with its own writes since. */
  viewOf(path: string): SeenFile | undefined
  /** What it will know once the results of that reply are sent. */
  nextViewOf(path: string): SeenFile | undefined
  noteRead(path: string, read: { content: FileContent; encoding?: string; seen: LineRange[] }): void
  /** `change` is `whole` when the agent sent the entire text, and unset when it cannot tell which lines moved. */
  noteWrite(path: string, content: FileContent | null, change?: ChangedLines | 'whole'): void
  noteMove(from: string, to: string): void
  /** Makes the view current, and gives the notice that the agent must be sent for that to be true. */
  catchUp(path: string, content: FileContent | null): Promise<string>
  readonly writesOfReply: PastWrite[]
  /** The reply's results are on their way to the model. */
  endReply(): void
}

/** All diffs of one request together. Past it, files are only named. */
const MAX_NOTICE_CHARACTERS = 40_000

export function createReads(settings: ProjectSettings): Reads {
  const sent = new Map<string, SeenFile>()
  // A call made in the same reply as a Read was made without its result, so that result does not count for it.
  const unsent = new Map<string, SeenFile>()
  const writesOfReply: PastWrite[] = []

  const nextViewOf = (path: string): SeenFile | undefined => unsent.get(path) ?? sent.get(path)

  function forget(path: string): void {
    sent.delete(path)
    unsent.delete(path)
  }

  function endReply(): void {
    for (const [path, view] of unsent) {
      sent.delete(path)
      sent.set(path, view)
    }
    unsent.clear()
    writesOfReply.length = 0
    releaseOldContents(sent)
  }

  async function catchUp(path: string, content: FileContent | null): Promise<string> {
    const view = sent.get(path)
    const diff = view && content && (await diffSince(path, view, content.bytes))
    forget(path)
    if (!content) return WAS_DELETED
    if (!view || !diff) return READ_AGAIN
    sent.set(path, viewOfContent(content, view.encoding, ALL_LINES))
    unsent.set(path, viewOfContent(content, view.encoding, diff.unseen))
    return diff.text
  }

  async function takeNotices(folder: Pick<WorkFolder, 'locate' | 'resolve'>): Promise<ReadNotice[]> {
    if (sent.size === 0) return []
    const notices: ReadNotice[] = []
    let room = MAX_NOTICE_CHARACTERS
    let isDenied: ((path: string) => boolean) | undefined
    for (const [path, view] of [...sent]) {
      const content = await presentContent(folder, path, view)
      if (content === 'same' || (content !== 'unreadable' && content?.hash === view.hash)) continue
      isDenied ??= hiddenBy(settings.current())
      const isShown = content !== 'unreadable' && (content === null || (room > 0 && !isDenied(path)))
      if (!isShown) forget(path)
      const text = isShown ? await catchUp(path, content) : READ_AGAIN
      room -= text.length
      notices.push({ path, text })
    }
    endReply()
    return notices
  }

  return {
    takeNotices,
    catchUp,
    endReply,
    nextViewOf,
    writesOfReply,
    has: (path) => sent.has(path),
    viewOf: (path) => sent.get(path),

    clear() {
      sent.clear()
      unsent.clear()
    },

    noteRead(path, { content, encoding, seen }) {
      const known = nextViewOf(path)
      const unseen = known?.hash === content.hash && known.encoding === encoding ? known.unseen : ALL_LINES
      unsent.set(path, viewOfContent(content, encoding, seen.reduce<readonly LineRange[]>(without, unseen)))
    },

    noteWrite(path, content, change) {
      const [known, next] = [sent.get(path), nextViewOf(path)]
      forget(path)
      if (!content) return
      const written = (view: SeenFile | undefined): SeenFile => {
        if (change === 'whole' || !view || view.unseen.length === 0) return viewOfContent(content, known?.encoding, [])
        return viewOfContent(content, known?.encoding, change ? movedBy(view.unseen, change) : ALL_LINES)
      }
      sent.set(path, written(known))
      if (next && next.hash === known?.hash) unsent.set(path, { ...written(next), encoding: next.encoding })
    },

    noteMove(from, to) {
      forget(to)
      for (const views of [sent, unsent]) {
        const view = views.get(from)
        if (view) views.set(to, { ...view, stamp: undefined })
      }
      forget(from)
    },
  }
}
