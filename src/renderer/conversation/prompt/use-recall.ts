import { useRef, type KeyboardEvent } from 'react'
import { call } from '../../core'
import { showError } from '../../ui'

/** Up in an empty box brings back what was sent, and Down goes forward again. An edit ends that, so none is lost. */
export function useRecall(
  getText: () => string,
  setText: (text: string) => void,
): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const recall = useRef({ prompts: [] as string[], index: -1 })

  async function step(by: number): Promise<void> {
    if (getText() === '') recall.current = { prompts: await call('conversation.recentPrompts', {}), index: -1 }
    const { prompts, index } = recall.current
    if (getText() !== (prompts[index] ?? '')) return
    recall.current.index = Math.min(index + by, prompts.length - 1)
    setText(prompts[recall.current.index] ?? '')
  }

  return (event) => {
    const { value, selectionStart, selectionEnd } = event.currentTarget
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return false
    const isRecalled = value === recall.current.prompts[recall.current.index]
    // Once the cursor has been moved into it, the arrows are for the text.
    if (selectionStart !== value.length || selectionEnd !== value.length) return false
    if (event.key === 'ArrowUp' ? value !== '' && !isRecalled : event.key !== 'ArrowDown' || !isRecalled) return false
    event.preventDefault()
    step(event.key === 'ArrowUp' ? 1 : -1).catch(showError)
    return true
  }
}
