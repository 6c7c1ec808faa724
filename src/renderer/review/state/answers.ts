import type { LimitFunction } from 'p-limit'
import { useEffect, useEffectEvent, useState } from 'react'
import { messageOf } from '../../ui'

export interface Question<Answer> {
  /** What it is about. One answer is kept for each name. */
  name: string
  version: string
  ask: () => Promise<Answer>
  /** For an answer that can be of a later version than was asked about. */
  versionOf?: (answer: Answer) => string
}

interface Versioned<Answer> {
  version: string
  answer: Answer
}

export interface Answers<Answer> {
  latest(name: string): Versioned<Answer> | undefined
  /** Asks once for each version. */
  load(question: Question<Answer>): Promise<Versioned<Answer>>
}

/** Keeps the latest answers, so that what is scrolled back to is drawn at once, at its old height. */
export function createAnswers<Answer>(mostKept: number): Answers<Answer> {
  const kept = new Map<string, { version: string; asked: Promise<Versioned<Answer>>; latest?: Versioned<Answer> }>()
  return {
    latest: (name) => kept.get(name)?.latest,
    load({ name, version, ask, versionOf }) {
      const old = kept.get(name)
      if (old?.version === version) return old.asked
      const asked = ask().then((answer) => ({ version: versionOf?.(answer) ?? version, answer }))
      const entry = { version, asked, latest: old?.latest }
      asked.then(
        (latest) => Object.assign(entry, { version: latest.version, latest }),
        // Whoever asked gets the failure. It is only not kept.
        () => kept.get(name) === entry && kept.delete(name),
      )
      kept.delete(name)
      kept.set(name, entry)
      for (const oldest of [...kept.keys()].slice(0, -mostKept)) kept.delete(oldest)
      return asked
    },
  }
}

export interface Answered<Answer> {
  /** It stays while a newer one loads. */
  answer?: Answer
  isCurrent: boolean
  error?: string
  retry: () => void
}

/** A null question asks nothing. Nor is one asked whose turn comes after it was scrolled away. */
export function useAnswer<Answer>(
  answers: Answers<Answer>,
  question: Question<Answer> | null,
  inTurn: LimitFunction,
): Answered<Answer> {
  const { name, version } = question ?? {}
  const [loaded, setLoaded] = useState<Versioned<Answer> & { name: string }>()
  const [failure, setFailure] = useState<{ version: string; message: string }>()
  const error = failure?.version === version ? failure?.message : undefined
  const load = useEffectEvent(() => question && answers.load(question))

  useEffect(() => {
    if (name === undefined || version === undefined || error !== undefined) return
    let isWanted = true
    inTurn(async () => {
      const latest = isWanted ? await load() : null
      if (isWanted && latest) setLoaded({ name, ...latest })
    }).catch((cause: unknown) => isWanted && setFailure({ version, message: messageOf(cause) }))
    return () => {
      isWanted = false
    }
  }, [name, version, error, inTurn])

  const kept = name === undefined ? undefined : answers.latest(name)
  const latest = kept?.version !== version && loaded?.name === name ? loaded : kept
  return {
    answer: latest?.answer,
    isCurrent: latest !== undefined && latest.version === version,
    error,
    retry: () => setFailure(undefined),
  }
}
