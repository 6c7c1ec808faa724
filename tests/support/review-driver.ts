import type { Reviews } from '../../src/main/review/reviews'
import { hunksIn } from '../../src/shared/diff'
import type { Choice, NewComment } from '../../src/shared/review'

/** What to mark before deciding. */
export interface Marks {
  rejectedHunks?: string[]
  rejectedFiles?: string[]
  comments?: (Omit<NewComment, 'id'> & { path: string })[]
  reason?: string
  acceptRestOfTurn?: boolean
}

/** One review, worked through the commands that the window sends. */
export function driveReview({ commands }: Reviews, id: string) {
  const open = async () => commands['review.open']({ id })
  const rows = async () => (await open()).files
  const row = async (path: string) => (await rows()).find((file) => file.path === path)
  const fileAt = async (path: string) => (await row(path))?.id ?? 0
  const diff = async (path: string) => commands['review.diff']({ id, file: await fileAt(path) })
  const diffs = async () =>
    Promise.all((await rows()).map(async (file) => commands['review.diff']({ id, file: file.id })))
  const choose = async (path: string, choice: Choice) =>
    commands['review.choose']({ id, file: await fileAt(path), choice })

  async function comment(path: string, place: Omit<NewComment, 'id'>) {
    const { id: file, version } = (await row(path))!
    await commands['review.addComment']({ id, file, version, comment: { id: crypto.randomUUID(), ...place } })
  }

  async function mark({ rejectedHunks = [], rejectedFiles = [], comments = [] }: Marks) {
    const shown = rejectedHunks.length > 0 ? await diffs() : []
    for (const hunk of rejectedHunks) {
      const { path } = shown.find((file) => hunksIn(file).some(({ id }) => id === hunk)) ?? shown[0]
      await choose(path, { kind: 'hunk', hunk, keep: false })
    }
    for (const path of rejectedFiles) await choose(path, { kind: 'file', keep: false })
    for (const { path, ...place } of comments) await comment(path, place)
  }

  return {
    id,
    rows,
    row,
    diff,
    diffs,
    choose,
    comment,
    summary: async () => (await open()).review,
    hunks: async (path: string) => hunksIn(await diff(path)),
    problems: async (path: string) => commands['review.diagnostics']({ id, file: await fileAt(path) }),
    elsewhere: async () => commands['review.untouchedErrors']({ id }),
    reword: (path: string, text: string, base?: string) => choose(path, { kind: 'reword', text, base }),
    async chooseHunk(path: string, index: number, keep = false) {
      await choose(path, { kind: 'hunk', hunk: hunksIn(await diff(path))[index].id, keep })
    },
    async tick(path: string) {
      const { id: file, version } = (await row(path))!
      await commands['review.tick']({ id, file, version, isTicked: true })
    },
    /** `seen` is the revision on the screen before the marks are made. */
    async decide(verdict: 'accept' | 'reject', marks: Marks = {}, seen?: number) {
      const before = (await open()).review.revision
      await mark(marks)
      const revision = (await open()).review.revision - (before - (seen ?? before))
      await commands['review.decide']({
        id,
        revision,
        verdict,
        reason: marks.reason,
        acceptRestOfTurn: marks.acceptRestOfTurn,
      })
    },
  }
}
