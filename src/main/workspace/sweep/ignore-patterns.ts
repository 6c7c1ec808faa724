import ignore, { type Ignore } from 'ignore'
import { ancestorsOf, parentOf } from '../../history/project-path'
import { nativeOf } from '../disk'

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
  /** A matcher remembers every path, so only the last folder's is kept. */
  #last: { folder: string; matcher: Ignore } | undefined

  /** `text` is from `charactersOf`. */
  constructor(text: string, ignoresCase: boolean) {
    this.#ignoresCase = ignoresCase
    this.#lines = this.#newMatcher().add(text)
  }

  /** Undefined when no pattern matches. `path` starts at the ignore file's folder; the folders on it are not judged. */
  ignores(path: string, isFolder: boolean): boolean | undefined {
    const folder = parentOf(path)
    if (this.#last?.folder !== folder) {
      // The package passes a folder's verdict on to all in it, but a `!` in a deeper file may have taken the folder back.
      const passed = ancestorsOf(path).map((_, depth) => `!/${'*/'.repeat(depth + 1)}`)
      this.#last = { folder, matcher: this.#newMatcher().add(this.#lines).add(passed) }
    }
    const { ignored, unignored } = this.#last.matcher.test(subjectOf(path) + (isFolder ? '/' : ''))
    return ignored || unignored ? ignored : undefined
  }

  #newMatcher(): Ignore {
    return ignore({ ignoreCase: this.#ignoresCase, allowRelativePaths: true })
  }
}
