import ignore, { type Ignore } from 'ignore'
import { ancestorsOf } from '../../history/project-path'
import { nativeOf } from '../disk'

/** A matcher remembers every path that it has judged, so it is made anew after this many. */
const MOST_REMEMBERED = 1000

/** Git compares bytes, and folds only ASCII. So each byte above 127 becomes a character that has no case. */
export const charactersOf = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xe000 + byte.charCodeAt(0)))

function subjectOf(path: string): string {
  if (/^[ -~]*$/.test(path)) return path
  return charactersOf(Buffer.from(nativeOf(process.platform === 'darwin' ? path.normalize() : path)))
}

/** The lines of an ignore file, as git reads them. */
export class IgnorePatterns {
  readonly #ignoresCase: boolean
  readonly #lines: Ignore
  readonly #matchersByDepth = new Map<number, Ignore>()
  readonly #isBlank: boolean
  #remembered = 0

  /** `text` is from `charactersOf`. */
  constructor(text: string, ignoresCase: boolean) {
    this.#ignoresCase = ignoresCase
    this.#isBlank = !/^[^#\n]/m.test(text)
    this.#lines = this.#newMatcher().add(text)
  }

  /** Undefined when no pattern matches. `path` starts at the ignore file's folder; the folders on it are not judged. */
  ignores(path: string, isFolder: boolean): boolean | undefined {
    if (this.#isBlank) return undefined
    const { ignored, unignored } = this.#matcherFor(path).test(subjectOf(path) + (isFolder ? '/' : ''))
    return ignored || unignored ? ignored : undefined
  }

  #matcherFor(path: string): Ignore {
    if (++this.#remembered % MOST_REMEMBERED === 0) this.#matchersByDepth.clear()
    const folders = ancestorsOf(path)
    let matcher = this.#matchersByDepth.get(folders.length)
    if (!matcher) {
      // The package passes a folder's verdict on to all in it, but a `!` in a deeper file may have taken the folder back.
      const passed = folders.map((_, depth) => `!/${'*/'.repeat(depth + 1)}`)
      matcher = this.#newMatcher().add(this.#lines).add(passed)
      this.#matchersByDepth.set(folders.length, matcher)
    }
    return matcher
  }

  #newMatcher(): Ignore {
    return ignore({ ignoreCase: this.#ignoresCase, allowRelativePaths: true })
  }
}
