import { useEffect } from 'react'
import { createProjectStore } from '../../shown-project'

export interface Page {
  conversation: string
  review: string
  /** The file to start at. */
  path?: string
}

/** The review that takes the place of its conversation. */
const usePage = createProjectStore<{ page?: Page }>(() => ({}))

export const openPage = (page: Page): void => usePage.setState({ page })
export const closePage = (): void => usePage.setState({ page: undefined })

/** Going to another conversation closes it. */
export function useOpenPage(conversation: string | undefined): Page | undefined {
  useEffect(() => closePage, [conversation])
  return usePage(({ page }) => (page?.conversation === conversation ? page : undefined))
}
