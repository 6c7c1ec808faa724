import { createProjectStore } from '../shown-project'

/** Text that other panes have sent to the prompt box, and that it has not taken yet. */
export const usePromptInbox = createProjectStore<string[]>(() => [])

/** Appends to the unsent prompt of the open conversation and puts the cursor after it. Nothing is sent. */
export function addToPrompt(text: string): void {
  usePromptInbox.setState((texts) => [...texts, text], true)
}
