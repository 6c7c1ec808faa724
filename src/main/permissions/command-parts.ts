import { forEachChild, parse, type Command, type Redirect, type SyntaxNode } from 'unbash'

/** Syntax that runs its commands as they are written. With anything else, the text does not tell what will happen. */
const PLAIN_SYNTAX = new Set<SyntaxNode['type']>([
  'Script',
  'Statement',
  'AndOr',
  'Pipeline',
  'Negation',
  'Time',
  'Subshell',
  'BraceGroup',
  'CompoundList',
  'Redirected',
  'If',
  'Elif',
  'While',
  'Command',
  'Assignment',
  'Word',
  'Literal',
  'SingleQuoted',
  'DoubleQuoted',
  'AnsiCQuoted',
  'Glob',
  'BraceExpansion',
])

/** One simple command, its quotes removed. */
export interface Part {
  /** As it was written. */
  text: string
  /** Such as `CI=1`, before the program. */
  assignments: string[]
  words: string[]
  /** The shell turns one of its words into others. */
  expands?: 'glob' | 'braces'
}

export interface CommandParts {
  /** Every simple command, those inside substitutions too. */
  parts: Part[]
  /** The first substitution, variable, redirection or function that may change what runs or what is written. */
  unclear?: string
  isValid: boolean
}

function partOf({ prefix, name, args, pos, end }: Command, line: string): Part {
  const words = [...(name ? [name] : []), ...args]
  const types = words.flatMap((node) => (node.type === 'Word' ? (node.parts ?? []) : [])).map(({ type }) => type)
  return {
    text: line.slice(pos, end),
    assignments: prefix.flatMap((node) => (node.type === 'Assignment' ? [node.text] : [])),
    words: words.map((node) => (node.type === 'Word' ? node.value : node.text)),
    expands: types.includes('BraceExpansion') ? 'braces' : types.includes('Glob') ? 'glob' : undefined,
  }
}

/** It joins the two outputs, or throws one away. */
function isHarmless({ operator, descriptor, target }: Redirect): boolean {
  if (descriptor && (descriptor.type !== 'FileDescriptor' || descriptor.value > 2)) return false
  return target?.text === '/dev/null' || (operator === '>&' && /^[12]$/.test(target?.text ?? ''))
}

function isPlain(node: SyntaxNode): boolean {
  if (node.type === 'SimpleExpansion') return node.text === '$?'
  // The index of `name[index]=value` is evaluated as arithmetic, which can run a command.
  return PLAIN_SYNTAX.has(node.type) && !(node.type === 'Assignment' && node.index)
}

export function splitCommand(line: string): CommandParts {
  const found: CommandParts = { parts: [], isValid: true }
  function visit(node: SyntaxNode): void {
    if (node.type === 'Redirect' && isHarmless(node)) return
    if (node.type === 'Command') found.parts.push(partOf(node, line))
    if (node.type === 'Script' && node.errors?.length) found.isValid = false
    if (!isPlain(node)) found.unclear ??= line.slice(node.pos, node.end) || line
    forEachChild(node, visit)
  }
  visit(parse(line))
  return found
}
