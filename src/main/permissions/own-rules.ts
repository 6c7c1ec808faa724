// What the person always allows in one project. It is kept out of the project, so it is shared with nobody.
import { join } from 'node:path'
import { z } from 'zod'
import { openStateFile, type StateFile } from '../settings/state-file'
import type { Report } from '../support/errors'

const rulesSchema = z.record(z.string(), z.array(z.string()))

const ownRulesPathIn = (home: string): string => join(home, 'project-rules.json')

const rulesIn = (home: string, report: Report): StateFile<z.infer<typeof rulesSchema>> =>
  openStateFile(ownRulesPathIn(home), { schema: rulesSchema, empty: {}, report })

export interface OwnRules {
  readonly path: string
  all(): string[]
  add(rule: string): void
  remove(rule: string): void
}

export function openOwnRules(home: string, root: string, report: Report): OwnRules {
  const file = rulesIn(home, report)
  const update = (change: (rules: string[]) => string[]): void =>
    file.update((all) => ({ ...all, [root]: change(all[root] ?? []) }))
  return {
    path: ownRulesPathIn(home),
    all: () => file.read()[root] ?? [],
    add: (rule) => update((rules) => [...new Set([...rules, rule])]),
    remove: (rule) => update((rules) => rules.filter((other) => other !== rule)),
  }
}

/** They go with a renamed folder, and are not left for whatever takes its place. */
export function moveOwnRules(home: string, from: string, to: string, report: Report): void {
  const file = rulesIn(home, report)
  if (file.read()[from]) file.update(({ [from]: rules = [], ...others }) => ({ ...others, [to]: rules }))
}
