import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { runAction, useAction } from '../actions'
import { IconButton } from '../ui'
import { hidePane, showPane, useIsPaneOpen, type Pane } from './panes'

const hasFocus = (pane: Pane): boolean => document.getElementById(pane)?.contains(document.activeElement) ?? false

/** The terminal itself, or else the pane's current row, or else its first control. */
function focusPane(pane: Pane): void {
  for (const selector of ['.xterm textarea', '[tabindex="0"]:not([role="tablist"])', 'input, button']) {
    for (const element of document.querySelectorAll<HTMLElement>(`#${pane} :is(${selector})`)) {
      element.focus()
      if (hasFocus(pane)) return
    }
  }
}

/** A page of changes, where one has taken the place of the conversation. */
function focusMiddle(): void {
  const page = document.querySelector<HTMLElement>('[data-changes-page]')
  if (page) page.focus({ preventScroll: true })
  else runAction('prompt.focus')
}

export function PaneToggle({ pane, icon, keys }: { pane: Pane; icon: LucideIcon; keys: string }): ReactNode {
  const isOpen = useIsPaneOpen(pane)

  function hide(): void {
    if (hasFocus(pane)) focusMiddle()
    hidePane(pane)
  }

  function enter(): void {
    flushSync(() => showPane(pane))
    focusPane(pane)
  }

  // The conversations have shortcuts of their own, so theirs only shows and hides.
  const isEnteredFirst = pane !== 'conversations'
  useAction({
    id: `view.${pane}`,
    title: `${isEnteredFirst ? 'Go to' : 'Show'} or hide the ${pane}`,
    group: 'View',
    keys,
    run: () => (isOpen && (!isEnteredFirst || hasFocus(pane)) ? hide() : enter()),
  })

  return (
    <IconButton
      icon={icon}
      label={`${isOpen ? 'Hide' : 'Show'} the ${pane}`}
      keys={keys}
      onClick={isOpen ? hide : enter}
    />
  )
}
