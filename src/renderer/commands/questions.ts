import { useEffect } from 'react'
import type { Question } from '../../shared/question'
import { call, on } from '../core'
import { createProjectStore } from '../shown-project'
import { showError } from '../ui'

const useQuestions = createProjectStore<Question[]>(() => [])

/** Reasons being typed, by question. They live here because a card unmounts when it is scrolled away. */
export const useReasons = createProjectStore<Record<string, string>>(() => ({}))

let isFollowing = false

/** Events keep the list right from here on, in whichever project is open. */
function followQuestions(): void {
  if (isFollowing) return
  isFollowing = true
  on('question.asked', ({ question }) => useQuestions.setState((open) => [...open, question], true))
  on('question.closed', ({ id }) => useQuestions.setState((open) => open.filter((other) => other.id !== id), true))
  call('question.list', {}).then((open) => useQuestions.setState(open, true), showError)
}

/** The question that a tool call waits on. */
export function useQuestion(callId: string): Question | undefined {
  useEffect(followQuestions, [])
  return useQuestions((open) => open.find((question) => question.callId === callId))
}

export function useHasQuestion(conversation: string): boolean {
  useEffect(followQuestions, [])
  return useQuestions((open) => open.some((question) => question.conversation === conversation))
}

/** Shortcuts answer a question only while it is the only one, so that there is no doubt which. */
export function useIsOnlyQuestion({ conversation }: Question): boolean {
  return useQuestions((open) => open.filter((question) => question.conversation === conversation).length === 1)
}
