import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash'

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
  /** Such as `CI=1`, before the program. */
  assignments: string[]
  words: string[]
}

export interface CommandParts {
  /** Every simple command, those inside substitutions too. */
  parts: Part[]
  /** It holds no substitution, variable, redirection or function. */
  isPlain: boolean
  isValid: boolean
}

function partOf({ prefix, name, args }: Command): Part {
  return {
    assignments: prefix.flatMap((node) => (node.type === 'Assignment' ? [node.text] : [])),
    words: [...(name ? [name] : []), ...args].map((node) => (node.type === 'Word' ? node.value : node.text)),
  }
}

export function splitCommand(command: string): CommandParts {
  const found: CommandParts = { parts: [], isPlain: true, isValid: true }
  function visit(node: SyntaxNode): void {
    if (node.type === 'Command') found.parts.push(partOf(node))
    if (node.type === 'Script' && node.errors?.length) found.isValid = false
    // The index of `name[index]=value` is evaluated as arithmetic, which can run a command.
    if (!PLAIN_SYNTAX.has(node.type) || (node.type === 'Assignment' && node.index)) found.isPlain = false
    forEachChild(node, visit)
  }
  visit(parse(command))
  return found
}
