import {
  EXTENSION_TO_FILE_FORMAT,
  getFiletypeFromFileName,
  i18n,
  type BaseCodeOptions,
  type VirtualFileMetrics,
} from '@pierre/diffs'
import { getOrCreateWorkerPoolSingleton } from '@pierre/diffs/worker'
import HighlightWorker from '@pierre/diffs/worker/worker.js?worker'
import { LINE_HEIGHT, type TextSource } from '../text-source'
import shadowCss from './shadow.css?inline'
import { THEMES } from './themes'

i18n.set({ messages: { unknownUnmodifiedLines: 'To the end of the file' } })

export const highlighters = getOrCreateWorkerPoolSingleton({
  poolOptions: { workerFactory: () => new HighlightWorker(), poolSize: 1, workerInitializationTimeout: 30_000 },
  // The other highlighters need WebAssembly, which the content security policy forbids.
  highlighterOptions: { theme: THEMES, preferredHighlighter: 'shiki-js' },
})

export const CODE_OPTIONS = {
  theme: THEMES,
  disableFileHeader: true,
  // Nothing can hide beyond the right edge.
  overflow: 'wrap',
  // In lines. A longer text stays plain, or it would keep the worker from every other diff.
  tokenizeMaxLength: 4000,
  unsafeCSS: shadowCss,
} satisfies BaseCodeOptions

export const METRICS: VirtualFileMetrics = {
  hunkLineCount: 4,
  lineHeight: LINE_HEIGHT,
  hunkSeparatorHeight: 24,
  diffHeaderHeight: 0,
  spacing: 0,
}

/** From a language's name or one of its file endings. */
export function languageNamed(name: string): string {
  const known = name.toLowerCase()
  return Object.values(EXTENSION_TO_FILE_FORMAT).includes(known) ? known : getFiletypeFromFileName(`code.${known}`)
}

export function languageOf({ path, cell }: Pick<TextSource, 'path' | 'cell'>): string {
  if (cell) return languageNamed(cell.cellType === 'code' ? (cell.language ?? 'python') : cell.cellType)
  return getFiletypeFromFileName(path.slice(path.lastIndexOf('/') + 1))
}
