// The files that the person can send by name: skills, and the commands of `.claude/commands`.
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { messageOf } from '../../support/errors'
import { firstLine } from '../text'
import { splitFrontMatter } from './front-matter'
import type { Place } from './places'
import { WithheldError, type GuidanceFiles } from './sources'

const DESCRIPTION_CHARACTERS = 300

const fieldsSchema = z.object({
  name: z.coerce.string().trim().nullish(),
  description: z.coerce.string().nullish(),
  // `[file]` is a list to YAML.
  'argument-hint': z
    .union([z.array(z.coerce.string()).transform((words) => `[${words.join(', ')}]`), z.coerce.string()])
    .nullish(),
  'user-invocable': z.boolean().nullish(),
})

export interface PromptFile {
  name: string
  description: string
  usage: string
  body: string
  /** For a skill: where its other files are. */
  directory?: string
  /** Why it cannot be used. */
  problem?: string
}

function unusable(files: GuidanceFiles, path: string, name: string, error: unknown): PromptFile {
  const problem = `${files.nameOf(path)} cannot be used. ${messageOf(error)}`
  return { name, description: problem, usage: '', body: '', problem }
}

async function readPromptFile(
  files: GuidanceFiles,
  file: string,
  { name, bounds }: { name?: string; bounds?: string },
): Promise<PromptFile | undefined> {
  const directory = name === undefined ? files.nameOf(dirname(file)) : undefined
  const ownName = name ?? basename(dirname(file))
  try {
    const { fields, body } = await splitFrontMatter(files.read(file, bounds) ?? '', fieldsSchema)
    if (!body || fields['user-invocable'] === false) return undefined
    const description = firstLine(fields.description?.replace(/\s+/g, ' ') || body, DESCRIPTION_CHARACTERS)
    return {
      name: name ?? (fields.name || ownName),
      description,
      usage: fields['argument-hint'] ?? '',
      body,
      directory,
    }
  } catch (error) {
    return error instanceof WithheldError ? undefined : unusable(files, file, ownName, error)
  }
}

/** Of two with one name, the later place's counts, and in one place a skill. */
export async function promptFilesIn(files: GuidanceFiles, places: Place[]): Promise<PromptFile[]> {
  type Found = Promise<PromptFile | undefined>[]
  const commandsIn = (parent: string, bounds?: string): Found =>
    files
      .list(parent, { recursive: true })
      .filter((path) => path.endsWith('.md'))
      .map((path) => {
        const name = path.slice(0, -'.md'.length).replace(/[\\/]/g, ':')
        return readPromptFile(files, join(parent, path), { name, bounds })
      })
  const skillsIn = (parent: string, bounds?: string): Found =>
    files.list(parent).map((directory) => readPromptFile(files, join(parent, directory, 'SKILL.md'), { bounds }))

  /** A folder that cannot be listed says so, and hides no other. */
  function attempt(find: typeof skillsIn, parent: string, bounds?: string): Found {
    try {
      return find(parent, bounds)
    } catch (error) {
      return [Promise.resolve(unusable(files, parent, files.nameOf(parent), error))]
    }
  }

  const found = places.flatMap(({ folder, commands, skills, bounds }) => [
    ...commands.flatMap((parent) => attempt(commandsIn, join(folder, parent), bounds)),
    ...skills.toReversed().flatMap((parent) => attempt(skillsIn, join(folder, parent), bounds)),
  ])
  const named = (await Promise.all(found)).flatMap((file) =>
    file ? { ...file, name: file.name.replace(/\s+/g, '_') } : [],
  )
  return [...new Map(named.map((file) => [file.name, file])).values()]
}
