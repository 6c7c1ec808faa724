import ignore from 'ignore'
import { z } from 'zod'
import { UserError } from '../../support/errors'
import { firstLine } from '../text'

const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/
const DESCRIPTION_CHARACTERS = 1024

const frontMatterSchema = z.object({
  name: z.coerce.string().trim().nullish(),
  description: z.coerce.string().nullish(),
  paths: z.union([z.array(z.string()), z.string().transform((text) => text.split(/,(?![^{]*\})/))]).nullish(),
  'disable-model-invocation': z.boolean().nullish(),
})

export interface SkillFile {
  name: string
  description: string
  body: string
  /** For a skill that is tied to paths: whether a path, relative to the folder that has the skill, switches it on. */
  matches?: (path: string) => boolean
}

async function parseFrontMatter(yaml: string): Promise<z.infer<typeof frontMatterSchema>> {
  const { parseDocument } = await import('yaml')
  const document = parseDocument(yaml)
  const [fault] = document.errors
  if (fault) throw new UserError(`Its front matter is not valid YAML: ${firstLine(fault.message, 200)}`)
  const { data, error } = frontMatterSchema.safeParse(document.toJS() ?? {})
  if (data) return data
  throw new UserError(`Its front matter has a wrong value for ${error.issues[0]?.path.join('.') || 'its keys'}.`)
}

/** Patterns read as in `.gitignore`, with `{a,b}` as well. */
async function matcherOf(patterns: string[]): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import('picomatch')
  const plain = ignore().add(patterns)
  const braced = patterns
    .filter((pattern) => pattern.includes('{'))
    .map((pattern) => picomatch(pattern, { dot: true, basename: !pattern.includes('/') }))
  return (path) => ignore.isPathValid(path) && (plain.ignores(path) || braced.some((isMatch) => isMatch(path)))
}

/** Undefined for a skill that is not meant for the model. */
export async function parseSkill(text: string, folderName: string): Promise<SkillFile | undefined> {
  const [whole = '', yaml] = FRONT_MATTER.exec(text) ?? []
  const fields = yaml ? await parseFrontMatter(yaml) : {}
  if (fields['disable-model-invocation']) return undefined
  const body = text.slice(whole.length).trim()
  const patterns = fields.paths?.map((pattern) => pattern.trim()).filter(Boolean) ?? []
  return {
    name: fields.name || folderName,
    description: firstLine(fields.description?.replace(/\s+/g, ' ') || body, DESCRIPTION_CHARACTERS),
    body,
    matches: patterns.length > 0 ? await matcherOf(patterns) : undefined,
  }
}
