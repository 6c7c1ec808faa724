import type { Problem } from '../../shared/review'
import { groupedBy } from '../support/grouped-by'
import { budgetOf, editsOfKeys, type Budget, type LineEdit } from '../text/diff/edits'

const DIFF_MILLISECONDS = 200
const WORD_OR_SIGN = /[\p{L}\p{N}_$]+|\S/gu

export interface FoundProblem extends Problem {
  /** Where it starts in its line, from 0. */
  column: number
}

export interface Checked {
  text: string
  problems: FoundProblem[]
}

export interface Comparison {
  introduced: Problem[]
  fixed: Problem[]
}

/** A line is counted from 0 here. */
interface Word {
  text: string
  line: number
  end: number
}

type Side = 'old' | 'new'

const rangeOf = (edit: LineEdit, side: Side): [number, number] =>
  side === 'old' ? [edit.oldFrom, edit.oldTo] : [edit.newFrom, edit.newTo]

/** The edit that holds an item or, for an item that both sides have, its index on the new side. */
function follow(edits: LineEdit[], side: Side, index: number): LineEdit | number {
  const edit = edits.findLast((each) => rangeOf(each, side)[0] <= index)
  if (!edit) return index
  const [, to] = rangeOf(edit, side)
  return index < to ? edit : index - to + edit.newTo
}

const wordsIn = (lines: string[], [from, to]: [number, number]): Word[] =>
  lines.slice(from, to).flatMap((content, offset) =>
    [...content.matchAll(WORD_OR_SIGN)].map(({ 0: text, index }) => ({
      text,
      line: from + offset,
      end: index + text.length,
    })),
  )

function compareWords(
  lines: Record<Side, string[]>,
  edit: LineEdit,
  budget: Budget,
): Record<Side, Word[]> & { edits: LineEdit[] } {
  const [old, next] = [wordsIn(lines.old, rangeOf(edit, 'old')), wordsIn(lines.new, rangeOf(edit, 'new'))]
  const textsOf = (words: Word[]): string[] => words.map(({ text }) => text)
  return { old, new: next, edits: editsOfKeys(textsOf(old), textsOf(next), budget) }
}

/** Each names a problem's place so that the name is the same on both sides, if the place is. The surest comes first. */
function placeNamers(before: string, after: string): ((problem: FoundProblem, side: Side) => string)[] {
  const lines = { old: before.split('\n'), new: after.split('\n') }
  const budget = budgetOf(DIFF_MILLISECONDS)
  const trimmed = (side: Side): string[] => lines[side].map((line) => line.trim())
  const edits = editsOfKeys(trimmed('old'), trimmed('new'), budget)
  const wordsOfEdits = new Map<LineEdit, ReturnType<typeof compareWords>>()

  function byLine({ line }: FoundProblem, side: Side): string {
    const found = follow(edits, side, line - 1)
    return typeof found === 'number' ? `line ${found}` : `moved ${lines[side][line - 1]?.trim()}`
  }

  function byWord({ line, column }: FoundProblem, side: Side): string {
    const edit = follow(edits, side, line - 1)
    if (typeof edit === 'number') return side
    const words = wordsOfEdits.get(edit) ?? compareWords(lines, edit, budget)
    wordsOfEdits.set(edit, words)
    const index = words[side].findIndex((word) => word.line >= line || (word.line === line - 1 && word.end > column))
    const found = follow(words.edits, side, index === -1 ? words[side].length : index)
    return typeof found === 'number' ? `word ${edits.indexOf(edit)} ${found}` : side
  }

  return [byLine, byWord]
}

/**
 * A problem is the same one when its message is, and the diff leads from its old place to its new one: its line is
 * unchanged or moved, or the word at which it starts is still there.
 */
export function compareProblems(before: Checked, after: Checked): Comparison {
  let [fixed, introduced] = [before.problems, after.problems]
  for (const placeOf of fixed.length > 0 && introduced.length > 0 ? placeNamers(before.text, after.text) : []) {
    const keyOf = (problem: FoundProblem, side: Side): string =>
      JSON.stringify([problem.severity, problem.message, placeOf(problem, side)])
    const old = groupedBy(fixed, (problem) => keyOf(problem, 'old'))
    introduced = introduced.filter((problem) => !old.get(keyOf(problem, 'new'))?.shift())
    const left = new Set([...old.values()].flat())
    fixed = fixed.filter((problem) => left.has(problem))
  }
  const plain = ({ line, message, severity }: Problem): Problem => ({ line, message, severity })
  return { introduced: introduced.map(plain), fixed: fixed.map(plain) }
}
