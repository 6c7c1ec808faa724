import { useEffect, useMemo, useState } from 'react'
import type { ChangedDiff } from '../../../shared/changes'
import type { TextDiff } from '../../../shared/diff'
import { linesOn, type Place } from '../../diff/places'
import { getPreference, showError, usePreference } from '../../ui'
import { lineOf, placedAt, type FileComment } from './placing'

const NONE: FileComment[] = []
const LONGEST_QUOTE = 500

export interface Comments {
  all: FileComment[]
  /** The one that is being typed. */
  open: FileComment | undefined
  add(diff: ChangedDiff, text: TextDiff, at: Place & { cellId?: string }): void
  edit(id: string): void
  type(id: string, text: string): void
  close(id: string): void
  remove(ids: string[]): void
}

/** The project's unsent comments. They are stored as they are typed. */
export function useComments(root: string): Comments {
  const name = `changes.comments.${root}`
  const [all, store] = usePreference(name, NONE)
  const [openId, setOpenId] = useState<string>()
  function change(edit: (comments: FileComment[]) => FileComment[]): void {
    const next = edit(getPreference(name, NONE))
    store(next.length > 0 ? next : null)
  }
  return {
    all,
    open: all.find(({ id }) => id === openId),
    add({ path, contents }, text, at) {
      const id = crypto.randomUUID()
      const quote = (linesOn(at.side, text)[at.line - 1] ?? '').slice(0, LONGEST_QUOTE)
      const { side, line, cellId } = at
      const comment = { id, path, side, line, quote, text: '', content: contents[side], ...(cellId && { cellId }) }
      change((comments) => [...comments, comment])
      setOpenId(id)
    },
    edit: setOpenId,
    type: (id, text) => change((comments) => comments.map((each) => (each.id === id ? { ...each, text } : each))),
    close(id) {
      if (id !== openId) return
      setOpenId((now) => (now === id ? undefined : now))
      change((comments) => comments.filter((each) => each.id !== id || each.text.trim() !== ''))
    },
    remove: (ids) => change((comments) => comments.filter(({ id }) => !ids.includes(id))),
  }
}

/** The comments on that file, each at the line that it has come to. */
export function usePlacedComments(all: FileComment[], diff: ChangedDiff): FileComment[] {
  const own = useMemo(() => all.filter(({ path }) => path === diff.path), [all, diff])
  const [followed, setFollowed] = useState<{ diff: ChangedDiff; lines: Map<string, number | null> }>()
  const isFollowed = followed?.diff === diff
  useEffect(() => {
    if (isFollowed) return
    let isCurrent = true
    Promise.all(own.map(async (comment) => [comment.id, await lineOf(comment, diff)] as const)).then(
      (lines) => isCurrent && setFollowed({ diff, lines: new Map(lines) }),
      showError,
    )
    return () => {
      isCurrent = false
    }
  }, [own, diff, isFollowed])
  return useMemo(
    () =>
      own.flatMap((comment) => {
        if (comment.content === diff.contents[comment.side]) return [comment]
        return isFollowed ? [placedAt(comment, followed.lines.get(comment.id) ?? null)] : []
      }),
    [own, diff, followed, isFollowed],
  )
}
