import type { Problem } from '../../shared/review'

export interface Checked {
  text: string
  problems: Problem[]
}

/** A problem that only moved, or whose line was reworded, is neither introduced nor fixed. */
export function compareProblems(before: Checked, after: Checked): { introduced: Problem[]; fixed: Problem[] } {
  const [oldLines, newLines] = [before.text.split('\n'), after.text.split('\n')]
  const byMessage = ({ severity, message }: Problem): string => `${severity} ${message}`
  const byLine = (problem: Problem, lines: string[]): string =>
    `${byMessage(problem)}\n${lines[problem.line - 1]?.trim()}`

  let [fixed, introduced] = [before.problems, after.problems]
  for (const keyOf of [byLine, byMessage]) {
    const oldKeys = fixed.map((problem) => keyOf(problem, oldLines))
    const newKeys = introduced.map((problem) => keyOf(problem, newLines))
    fixed = unmatched(fixed, oldKeys, newKeys)
    introduced = unmatched(introduced, newKeys, oldKeys)
  }
  return { introduced, fixed }
}

function unmatched(problems: Problem[], keys: string[], otherKeys: string[]): Problem[] {
  const spare = new Map<string | undefined, number>()
  for (const key of otherKeys) spare.set(key, (spare.get(key) ?? 0) + 1)
  return problems.filter((_, index) => {
    const left = spare.get(keys[index]) ?? 0
    spare.set(keys[index], left - 1)
    return left <= 0
  })
}
