// Where instructions and skills are looked for: in Stet's own places, and in those of Claude Code and Codex.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'

export interface Place {
  /** Absolute. The names below are relative to it. */
  folder: string
  /** What its instructions are called before the model. */
  title: string
  /** Of each inner list, the first that has any text counts. */
  instructions: string[][]
  rules: string[]
  skills: string[]
  commands: string[]
  /** The folder that its links and imports may not leave unasked. Unset for the person's own files. */
  bounds?: string
}

const CODEX_FILES = ['AGENTS.override.md', 'AGENTS.md']
const IN_ANY_FOLDER = {
  instructions: [CODEX_FILES, ['CLAUDE.md'], ['.claude/CLAUDE.md'], ['CLAUDE.local.md']],
  rules: ['.claude/rules'],
  skills: ['.stet/skills', '.claude/skills', '.agents/skills'],
  commands: ['.claude/commands'],
}
const GUIDING_FILE =
  /^(?:(.*?)\/)??(?:AGENTS(?:\.override)?\.md|(?:\.claude\/)?CLAUDE(?:\.local)?\.md|\.claude\/rules\/.+\.md|\.(?:stet|claude|agents)\/skills\/[^/]+\/SKILL\.md)$/

/** The project's folder whose guidance a file is part of, if it is. */
export function folderGuidedBy(path: string): string | undefined {
  const match = GUIDING_FILE.exec(path)
  return match ? (match[1] ?? '') : undefined
}

/** Outermost first. */
const foldersAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [] : [...foldersAbove(dirname(folder)), dirname(folder)]

/** The top of the repository that the project is in, or else the project. */
export const repositoryOf = (root: string): string =>
  [...foldersAbove(root), root].findLast((folder) => existsSync(join(folder, '.git'))) ?? root

export const placeInProject = (root: string, folder: string): Place => ({
  ...IN_ANY_FOLDER,
  folder: join(root, folder),
  title: folder ? `Instructions for work under ${folder}/` : 'Instructions for this project',
  bounds: repositoryOf(root),
})

/** The person's own, and then the folders above the project. */
export function placesAround(root: string, home: string): Place[] {
  const title = "The person's own instructions for every project"
  const { CLAUDE_CONFIG_DIR: claude, CODEX_HOME: codex } = process.env
  const repository = repositoryOf(root)
  const above = foldersAbove(root).map((folder): Place => {
    const isInRepository = folder.length >= repository.length
    // The home folder's `.claude` is the person's own, and so listed already.
    const names = folder === homedir() ? { instructions: [CODEX_FILES, ['CLAUDE.md']], rules: [] } : IN_ANY_FOLDER
    return {
      ...names,
      folder,
      title: 'Instructions for a folder that holds this project',
      skills: isInRepository ? IN_ANY_FOLDER.skills : [],
      commands: isInRepository ? IN_ANY_FOLDER.commands : [],
      bounds: isInRepository ? repository : folder,
    }
  })
  return [
    {
      folder: codex || join(homedir(), '.codex'),
      title,
      instructions: [CODEX_FILES],
      rules: [],
      skills: [],
      commands: [],
    },
    {
      folder: claude || join(homedir(), '.claude'),
      title,
      instructions: [['CLAUDE.md']],
      rules: ['rules'],
      skills: ['skills'],
      commands: ['commands'],
    },
    {
      folder: home,
      title,
      instructions: [['AGENTS.md'], ['CLAUDE.md']],
      rules: [],
      skills: ['skills'],
      commands: ['commands'],
    },
    ...above,
  ]
}
