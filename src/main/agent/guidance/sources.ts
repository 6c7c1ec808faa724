import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { sep } from 'node:path'
import { denyMatcher, isAllowedByRule } from '../../permissions/path-rules'
import type { ProjectSettings } from '../../settings/types'
import { isMissing, unless, UserError } from '../../support/errors'
import { isBinary, textViewOf } from '../../text/encoding'
import { isForeignUncPath, pathWithin, resolvePath } from '../../workspace/paths'

const MOST_BYTES = 256 * 1024

/** The file is there, but the model may not see it. */
export class WithheldError extends UserError {}

/** Reads the files that guide an agent. Paths are absolute. */
export class GuidanceFiles {
  constructor(
    private readonly root: string,
    private readonly home: string,
    private readonly settings: ProjectSettings,
  ) {}

  /** How the model should refer to a path. */
  nameOf(file: string): string {
    return pathWithin(this.root, file) ?? file.replaceAll(sep, '/')
  }

  list(folder: string, { recursive = false } = {}): string[] {
    return unless(isMissing, () => readdirSync(folder, { recursive, encoding: 'utf8' }).sort()) ?? []
  }

  /** Undefined when there is no such file. No link or import leads past a deny rule or, unasked, out of `bounds`. */
  read(file: string, bounds: string | undefined): string | undefined {
    const stats = isForeignUncPath(file, this.root)
      ? undefined
      : unless(isMissing, () => statSync(file, { throwIfNoEntry: false }))
    if (!stats?.isFile()) return undefined
    const { absolute } = resolvePath(this.root, file)
    const denyingRule = denyMatcher(this.settings.current(), 'read')
    const rule = denyingRule(this.nameOf(absolute)) ?? denyingRule(this.nameOf(file))
    if (rule !== undefined) throw new WithheldError(`The rule ${rule} denies it.`)
    if (bounds !== undefined) this.#assertWithin(bounds, absolute)
    if (stats.size > MOST_BYTES) throw new UserError(`It is larger than ${MOST_BYTES / 1024} KB.`)
    const bytes = readFileSync(absolute)
    if (isBinary(bytes)) throw new UserError('It is not text.')
    return textViewOf(bytes)
  }

  #assertWithin(bounds: string, absolute: string): void {
    const { settings } = this
    if (pathWithin(realpathSync.native(this.home), absolute) !== undefined)
      throw new WithheldError("It is among Stet's own files.")
    if (pathWithin(bounds, absolute) !== undefined || settings.isTrusted()) return
    const name = this.nameOf(absolute)
    if (isAllowedByRule(settings.current(), 'Read', name)) return
    throw new WithheldError(`It lies outside the repository. To let it in, allow the rule Read(${name}).`)
  }
}
