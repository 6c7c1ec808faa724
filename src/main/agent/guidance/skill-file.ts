import ignore from 'ignore'
import { z } from 'zod'
import { firstLine } from '../text'
import { pathsField, splitFrontMatter } from './front-matter'

const DESCRIPTION_CHARACTERS = 1024

const skillFields = z.object({
  name: z.coerce.string().trim().nullish(),
  description: z.coerce.string().nullish(),
  paths: pathsField,
  'disable-model-invocation': z.boolean().nullish(),
})

export interface TiedToPaths {
  /** Whether a path, relative to the folder that has the file, switches it on. Unset for one that is always on. */
  matches?: (path: string) => boolean
}

export interface SkillFile extends TiedToPaths {
  name: string
  description: string
  body: string
}

/** Patterns read as in `.gitignore`, with `{a,b}` as well. */
async function matcherOf(written: string[] | null | undefined): Promise<TiedToPaths['matches']> {
  const patterns = written?.map((pattern) => pattern.trim()).filter(Boolean) ?? []
  if (patterns.length === 0) return undefined
  const { default: picomatch } = await import('picomatch')
  const plain = ignore().add(patterns)
  const braced = patterns
    .filter((pattern) => pattern.includes('{'))
    .map((pattern) => picomatch(pattern, { dot: true, basename: !pattern.includes('/') }))
  return (path) => ignore.isPathValid(path) && (plain.ignores(path) || braced.some((isMatch) => isMatch(path)))
}

/** Undefined for a skill that is not meant for the model. */
export async function parseSkill(text: string, folderName: string): Promise<SkillFile | undefined> {
  const { fields, body } = await splitFrontMatter(text, skillFields)
  if (fields['disable-model-invocation']) return undefined
  return {
    name: fields.name || folderName,
    description: firstLine(fields.description?.replace(/\s+/g, ' ') || body, DESCRIPTION_CHARACTERS),
    body,
    matches: await matcherOf(fields.paths),
  }
}

/** A file of `.claude/rules`: instructions that may be tied to paths as a skill is. */
export async function parseRulesFile(text: string): Promise<TiedToPaths & { body: string }> {
  const { fields, body } = await splitFrontMatter(text, z.object({ paths: pathsField }))
  return { body, matches: await matcherOf(fields.paths) }
}
