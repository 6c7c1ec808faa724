import { basename, join } from 'node:path'
import { messageOf, UserError } from '../../support/errors'
import { hashSync } from '../../support/hash'
import { importsIn } from './imports'
import type { Place } from './places'
import type { SkillFile, TiedToPaths } from './skill-file'
import { WithheldError, type GuidanceFiles } from './sources'

const DEEPEST_IMPORT = 5
const MOST_IMPORTS = 100

/** Stands for all places around the project among its folders, none of which starts with a slash. */
export const AROUND = '/'

/** The key names a folder and a content, so that what has changed is given again and a copy is not. */
export interface Keyed extends TiedToPaths {
  key: string
}

export interface Skill extends SkillFile, Keyed {
  /** Where its SKILL.md is. */
  directory: string
}

export interface Guidance {
  /** Instructions, and words about files that could not be used. */
  notes: (Keyed & { text: string; isProblem?: boolean })[]
  skills: Skill[]
}

export const folderOfKey = (key: string): string => key.slice(key.indexOf(':') + 1)

/** Reads the instructions and skills of one place, under the keys of `folder`. A file that cannot be used hides no other. */
export async function scanPlace(files: GuidanceFiles, place: Place, folder: string): Promise<Guidance> {
  const found: Guidance = { notes: [], skills: [] }
  const imported = new Set<string>()
  const keyOf = (content: string): string => `${hashSync(content).slice(0, 16)}:${folder}`
  const read = (file: string): string | undefined => files.read(file, place.bounds)?.trim()

  async function attempt(file: string, work: () => void | Promise<void>, { isImport = false } = {}): Promise<void> {
    try {
      await work()
    } catch (error) {
      // Whoever denied a file that is found by its name wants to hear nothing of it.
      if (error instanceof WithheldError && !isImport) return
      const text = `${files.nameOf(file)} was not loaded. ${messageOf(error)}`
      found.notes.push({ key: keyOf(text), text, isProblem: true })
    }
  }

  async function addInstructions(
    file: string,
    body: string,
    matches?: TiedToPaths['matches'],
    depth = 0,
  ): Promise<void> {
    const text = `${place.title}, from ${files.nameOf(file)}. Follow them.\n\n${body}`
    found.notes.push({ key: keyOf(body), text, matches })
    imported.add(file)
    for (const other of importsIn(body, file))
      await attempt(other, () => addImport(other, matches, depth + 1), { isImport: true })
  }

  async function addImport(file: string, matches: TiedToPaths['matches'], depth: number): Promise<void> {
    if (imported.has(file)) return
    const body = read(file)
    // Other words after an `@`, such as a package's name, are no imports.
    if (body === undefined && file.endsWith('.md')) throw new UserError('It is imported, but there is no such file.')
    if (!body) return
    if (depth > DEEPEST_IMPORT) throw new UserError(`Imports go at most ${DEEPEST_IMPORT} deep.`)
    if (imported.size > MOST_IMPORTS) throw new UserError(`A folder can import at most ${MOST_IMPORTS} files.`)
    await addInstructions(file, body, matches, depth)
  }

  async function addFirstOf(names: string[]): Promise<void> {
    const count = found.notes.length
    for (const file of names.map((name) => join(place.folder, name))) {
      await attempt(file, async () => {
        const body = found.notes.length === count && read(file)
        if (body) await addInstructions(file, body)
      })
    }
  }

  async function addRules(file: string): Promise<void> {
    const { parseRulesFile } = await import('./skill-file')
    const { body, matches } = await parseRulesFile(read(file) ?? '')
    if (body) await addInstructions(file, body, matches)
  }

  async function addSkill(directory: string): Promise<void> {
    const text = read(join(directory, 'SKILL.md'))
    const skill = text && (await (await import('./skill-file')).parseSkill(text, basename(directory)))
    if (!skill || found.skills.some(({ name }) => name === skill.name)) return
    found.skills.push({
      ...skill,
      key: keyOf(`${skill.name}\n${skill.description}`),
      directory: files.nameOf(directory),
    })
  }

  for (const names of place.instructions) await addFirstOf(names)
  for (const parent of place.rules.map((name) => join(place.folder, name))) {
    await attempt(parent, async () => {
      const names = files.list(parent, { recursive: true }).filter((name) => name.endsWith('.md'))
      for (const file of names.map((name) => join(parent, name))) await attempt(file, () => addRules(file))
    })
  }
  for (const parent of place.skills.map((name) => join(place.folder, name))) {
    await attempt(parent, async () => {
      for (const directory of files.list(parent).map((name) => join(parent, name))) {
        await attempt(join(directory, 'SKILL.md'), () => addSkill(directory))
      }
    })
  }
  return found
}
