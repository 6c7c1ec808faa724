import { useEffect } from 'react'
import type { Since } from '../../../shared/changes'
import { createProjectStore } from '../../shown-project'

export interface PageOfReview {
  conversation: string
  review: string
  /** The file to start at. */
  path?: string
}

export interface PageOfChanges {
  /** Undefined beside a new conversation. */
  conversation: string | undefined
  /** Without it, the last commit or else the start of the timeline. */
  since?: Since
  path?: string
}

type Page = PageOfReview | PageOfChanges

/** What takes the place of the conversation. */
const usePage = createProjectStore<{ page?: Page }>(() => ({}))

export const openPage = (page: Page): void => usePage.setState({ page })
export const closePage = (): void => usePage.setState({ page: undefined })

/** Going to another conversation closes it. */
export function useOpenPage(conversation: string | undefined): Page | undefined {
  useEffect(() => closePage, [conversation])
  return usePage(({ page }) => (page?.conversation === conversation ? page : undefined))
}
