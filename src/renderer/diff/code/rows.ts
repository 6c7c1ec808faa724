import type { Hunk } from '../../../shared/diff'
import { hunkHolds, type Place } from '../places'
import { labelHiddenCharacters } from './hidden-characters'

/** What is known of the elements that @pierre/diffs draws stands here and in shadow.css. */
const select = (host: HTMLElement, selector: string): HTMLElement[] => [
  ...(host.shadowRoot?.querySelectorAll<HTMLElement>(selector) ?? []),
]

export const hasRows = (host: HTMLElement): boolean => Boolean(host.shadowRoot?.querySelector('[data-line]'))

export function placeOf(row: HTMLElement): Place {
  const { line, columnNumber, altLine, lineType } = row.dataset
  const number = Number(line ?? columnNumber)
  if (lineType === 'change-deletion') return { side: 'old', line: number }
  return { side: 'new', line: altLine && row.closest('[data-deletions]') ? Number(altLine) : number }
}

/** In the order of the unified view, each line once. */
export function drawnRows(host: HTMLElement): HTMLElement[] {
  const position = (row: HTMLElement): number => parseInt(row.dataset.lineIndex ?? '')
  return select(host, '[data-line]:not([data-deletions] [data-line-type^="context"])').sort(
    (a, b) => position(a) - position(b),
  )
}

export function rowShows(row: HTMLElement, { side, line }: Place): boolean {
  const own = placeOf(row)
  return own.side === side ? own.line === line : side === 'old' && Number(row.dataset.altLine) === line
}

export const drawnSlots = (host: HTMLElement): string[] =>
  select(host, 'slot[name^="annotation-"]').map((slot) => slot.getAttribute('name') ?? '')

/** In the unified view. The gutter and the code are separate columns, whose rows come in the same order. */
export function addOldNumbers(host: HTMLElement): void {
  const rows = select(host, '[data-unified] [data-line]')
  const highest = rows.reduce(
    (most, { dataset }) => Math.max(most, Number(dataset.line), Number(dataset.altLine ?? 0)),
    10,
  )
  host.style.setProperty('--number-width', `${String(highest).length}ch`)
  select(host, '[data-unified] [data-column-number]').forEach((cell, index) => {
    const { line, altLine, lineType } = rows[index]?.dataset ?? {}
    const oldNumber = (lineType === 'change-deletion' ? line : altLine) ?? ''
    if (cell.dataset.oldNumber !== oldNumber) cell.dataset.oldNumber = oldNumber
  })
}

/** Adds what the library leaves out. It runs after every render, so it must be safe to repeat. */
export function dressRows(host: HTMLElement, struck: Hunk[]): void {
  for (const row of select(host, '[data-line]')) labelHiddenCharacters(row)

  for (const row of select(host, ':is([data-line], [data-column-number])[data-line-type^="change"]')) {
    const place = placeOf(row)
    row.toggleAttribute(
      'data-struck',
      struck.some((hunk) => hunkHolds(hunk, place)),
    )
  }

  for (const button of select(host, '[data-expand-button]:not([tabindex])')) {
    const { expandUp, expandDown } = button.dataset
    const where = expandUp !== undefined ? ' below' : expandDown !== undefined ? ' above' : ''
    button.ariaLabel = button.title = `Show more lines${where}`
    button.tabIndex = 0
    button.onkeydown = (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return
      event.preventDefault()
      // The button is about to be drawn again, or to go.
      host.closest<HTMLElement>('[tabindex]')?.focus()
      button.click()
    }
  }
}
