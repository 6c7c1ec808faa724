import type { AssistantBlock, MediaBlock, TextBlock } from '../providers/model'
import type { PromptImage } from '../../shared/conversation'

/** The service refuses a lone surrogate, which cutting a string can leave behind. */
export const textBlock = (text: string): TextBlock => ({ type: 'text', text: text.toWellFormed() })

/** Gives a value of JSON with each of its strings changed. */
export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value)
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change))
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), mapStrings(inner, change)]))
}

/** A model can write a lone surrogate too. Its thinking is signed, and has to stay as it is. */
export const wellFormedBlock = (block: AssistantBlock): AssistantBlock =>
  block.type === 'thinking' ? block : (mapStrings(block, (text) => text.toWellFormed()) as AssistantBlock)

export const imageBlock = ({ mediaType, data }: PromptImage): MediaBlock => ({
  type: 'image',
  source: { type: 'base64', media_type: mediaType, data },
})

/** Words from Stet, set apart from the person's. What they quote cannot close the tag. */
export function reminder(text: string): TextBlock {
  return textBlock(`<system-reminder>\n${text.replace(/<(?=\/system-reminder>)/gi, '&lt;')}\n</system-reminder>`)
}

/** Keeps the head and the tail. */
export function cutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text
  const half = limit >> 1
  return `${text.slice(0, half)}\n… ${text.length - 2 * half} characters left out …\n${text.slice(-half)}`.toWellFormed()
}

export function firstLine(text: string, limit = 80): string {
  const line = /\S.*/.exec(text)?.[0].trimEnd() ?? ''
  return line.length > limit
    ? `${line
        .slice(0, limit - 1)
        .toWellFormed()
        .trimEnd()}…`
    : line
}

/** One name a line, and a count of those past `limit`. */
export function cappedList(names: string[], limit = 20): string {
  const rest = names.length > limit ? [`and ${names.length - limit} more`] : []
  return [...names.slice(0, limit), ...rest].map((name) => `- ${name}`).join('\n')
}
