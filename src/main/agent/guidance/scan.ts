import { posix } from 'node:path'
import { messageOf } from '../../support/errors'
import { hashSync } from '../../support/hash'
import { parseSkill, type SkillFile } from './skill-file'
import type { Source } from './sources'

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md']
const SKILL_FOLDERS = ['.stet/skills', '.claude/skills']

/** Stands for STET_HOME among the project's folders, none of which starts with a slash. */
export const HOME = '/'

/** The key names a folder and a content, so that what has changed is given again and a copy is not. */
interface Keyed {
  key: string
}

export interface Skill extends SkillFile, Keyed {
  /** Where its SKILL.md is. */
  directory: string
}

export interface FolderGuidance {
  /** Instructions, and words about files that could not be used. */
  notes: (Keyed & { text: string; isProblem?: boolean })[]
  skills: Skill[]
}

const keyOf = (folder: string, content: string): string => `${hashSync(content).slice(0, 16)}:${folder}`
export const folderOfKey = (key: string): string => key.slice(key.indexOf(':') + 1)

/** The folder whose guidance a file is part of, if it is. */
export function folderGuidedBy(path: string): string | undefined {
  const match = /^(?:(.*?)\/)??(?:AGENTS\.md|CLAUDE\.md|\.(?:stet|claude)\/skills\/[^/]+\/SKILL\.md)$/.exec(path)
  return match ? (match[1] ?? '') : undefined
}

function headingOf(folder: string, name: string): string {
  if (folder === HOME) return `The person's own instructions for every project, from ${name}`
  return folder ? `Instructions for work under ${folder}/, from ${name}` : `Instructions for this project, from ${name}`
}

/** Reads the instructions and skills that one folder has. A file that cannot be used does not hide the others. */
export async function scanFolder(source: Source, folder: string): Promise<FolderGuidance> {
  const found: FolderGuidance = { notes: [], skills: [] }
  const inFolder = (path: string): string => (folder === HOME ? path : posix.join(folder, path))

  async function attempt(path: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      const text = `${source.nameOf(path)} was not loaded. ${messageOf(error)}`
      found.notes.push({ key: keyOf(folder, text), text, isProblem: true })
    }
  }

  function addInstructions(path: string): void {
    const content = source.read(path)?.trim()
    if (!content) return
    const text = `${headingOf(folder, source.nameOf(path))}. Follow them.\n\n${content}`
    found.notes.push({ key: keyOf(folder, content), text })
  }

  async function addSkill(directory: string): Promise<void> {
    const text = source.read(`${directory}/SKILL.md`)
    const skill = text && (await parseSkill(text, posix.basename(directory)))
    if (!skill || found.skills.some(({ name }) => name === skill.name)) return
    const key = keyOf(folder, `${skill.name}\n${skill.description}`)
    found.skills.push({ ...skill, key, directory: source.nameOf(directory) })
  }

  for (const path of INSTRUCTION_FILES.map(inFolder)) await attempt(path, () => addInstructions(path))
  for (const parent of folder === HOME ? ['skills'] : SKILL_FOLDERS.map(inFolder)) {
    await attempt(parent, async () => {
      for (const name of source.list(parent)) {
        await attempt(`${parent}/${name}/SKILL.md`, () => addSkill(`${parent}/${name}`))
      }
    })
  }
  return found
}
