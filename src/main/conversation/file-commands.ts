import { placeInProject, placesAround } from '../agent/guidance/places'
import { promptFilesIn, type PromptFile } from '../agent/guidance/prompt-files'
import { GuidanceFiles } from '../agent/guidance/sources'
import type { ProjectSettings } from '../settings/types'
import { UserError } from '../support/errors'
import { paragraphs } from '../text/words'
import type { SlashSource } from './slash-commands'

const PLACEHOLDER = /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$(\d)(?![.,]?\d)/g
const WORD = /"([^"]*)"|'([^']*)'|\S+/g

/** What was typed is added at the end, unless the placeholders took all of it. */
function filledIn(body: string, typed: string): string {
  const words = [...typed.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word)
  // Claude Code has counted them from 1 and from 0, so a file shows by `$0` which it means.
  const first = /\$0(?![.,]?\d)/.test(body) ? 0 : 1
  const unused = new Set(words.keys())
  const text = body.replace(PLACEHOLDER, (placeholder, index?: string, digit?: string) => {
    if (index === undefined && digit === undefined) {
      unused.clear()
      return typed
    }
    const at = index === undefined ? Number(digit) - first : Number(index)
    unused.delete(at)
    return words[at] ?? placeholder
  })
  return paragraphs(text, unused.size > 0 && typed)
}

/** Skills and `.claude/commands`, read afresh each time. */
export function fileCommands(root: string, home: string, settings: ProjectSettings): SlashSource {
  const files = new GuidanceFiles(root, home, settings)
  const all = (): Promise<PromptFile[]> => promptFilesIn(files, [...placesAround(root, home), placeInProject(root, '')])
  return {
    list: async () => (await all()).map(({ name, description, usage }) => ({ name, description, usage })),
    async expand(name, typed) {
      const file = (await all()).find((each) => each.name === name)
      if (!file) return undefined
      if (file.problem) throw new UserError(file.problem)
      const lead = file.directory && `Follow the skill ${name}. Paths in it are relative to ${file.directory}.`
      return { text: paragraphs(lead, filledIn(file.body, typed)), images: [] }
    },
  }
}
