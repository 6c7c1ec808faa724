import { z } from 'zod'
import { UserError } from '../../support/errors'
import { firstLine } from '../text'

const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/
const ONE_LINE_FIELD = /^([\w-]+):[ \t]+(\S.*?)[ \t]*$(?!\n[ \t\]}])/gm

/** A list, or patterns with commas between them. */
export const pathsField = z
  .union([z.array(z.string()), z.string().transform((text) => text.split(/,(?![^{]*\})/))])
  .nullish()

/** Other agents take a value that is no YAML, such as `[a] [b]` or `Use when: x`, as text. So files hold them. */
async function parseYaml(yaml: string): Promise<unknown> {
  const { parseDocument } = await import('yaml')
  const isValid = (text: string): boolean => parseDocument(text).errors.length === 0 && !/^[\w-]+:\s+\*/m.test(text)
  const quoted = (line: string, key: string, value: string): string =>
    isValid(line) ? line : `${key}: ${JSON.stringify(value)}`
  const document = parseDocument(isValid(yaml) ? yaml : yaml.replace(ONE_LINE_FIELD, quoted))
  const [fault] = document.errors
  if (fault) throw new UserError(`Its front matter is not valid YAML: ${firstLine(fault.message, 200)}`)
  return document.toJS()
}

/** Splits a Markdown file. Every field of `schema` must be optional. */
export async function splitFrontMatter<Fields>(
  text: string,
  schema: z.ZodType<Fields>,
): Promise<{ fields: Fields; body: string }> {
  const [whole = '', yaml] = FRONT_MATTER.exec(text) ?? []
  const parsed = schema.safeParse((yaml && (await parseYaml(yaml))) ?? {})
  if (parsed.success) return { fields: parsed.data, body: text.slice(whole.length).trim() }
  throw new UserError(`Its front matter has a wrong value for ${parsed.error.issues[0]?.path.join('.') || 'its keys'}.`)
}
