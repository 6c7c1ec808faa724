import type { ToolItem } from '../../../shared/conversation'

export interface ToolSummary {
  verb: string
  /** The file or folder that the call is about. */
  path?: string
  /** A pattern, a command or a name. */
  code?: string
  aside?: string
}

function linesOf(offset: unknown, limit: unknown): string | undefined {
  const first = typeof offset === 'number' ? offset : 1
  if (typeof limit === 'number') return `lines ${first}–${first + limit - 1}`
  return first > 1 ? `from line ${first}` : undefined
}

/** A call in a few words. Its input is whatever the model sent, so any field may be missing or of the wrong type. */
export function summaryOf({ name, input }: Pick<ToolItem, 'name' | 'input'>, root: string): ToolSummary {
  const text = (field: string): string | undefined => (typeof input[field] === 'string' ? input[field] : undefined)
  const path = (field: string): string | undefined => {
    const given = text(field)
    return given?.startsWith(root) && /[\\/]/.test(given.charAt(root.length)) ? given.slice(root.length + 1) : given
  }
  const within = (...places: (string | undefined)[]): string | undefined => {
    const named = places.filter((place) => place && place !== '.' && place !== root)
    return named.length > 0 ? `in ${named.join(', ')}` : undefined
  }

  switch (name) {
    case 'Read':
      return { verb: 'Read', path: path('file_path'), aside: linesOf(input.offset, input.limit) }
    case 'Edit':
    case 'MultiEdit':
      return { verb: 'Edit', path: path('file_path') }
    case 'Write':
    case 'Delete':
      return { verb: name, path: path('file_path') }
    case 'NotebookEdit':
      return { verb: 'Edit', path: path('notebook_path'), aside: text('cell_id') && `cell ${text('cell_id')}` }
    case 'Move':
      return { verb: 'Move', path: path('from'), aside: path('to') && `to ${path('to')}` }
    case 'Glob':
      return { verb: 'Find files', code: text('pattern'), aside: within(path('path')) }
    case 'Grep':
      return { verb: 'Search', code: text('pattern'), aside: within(path('path'), text('glob')) }
    case 'LS':
      return within(path('path')) ? { verb: 'List', path: path('path') } : { verb: 'List', aside: 'the project folder' }
    case 'BashOutput':
      return { verb: 'Read the output of', code: text('shell_id') }
    case 'KillShell':
      return { verb: 'Stop the command', code: text('shell_id') }
    case 'Skill':
      return { verb: 'Use the skill', code: text('skill') }
    case 'Agent': {
      const where = input.isolation === 'worktree' ? ' (in a worktree)' : ''
      return { verb: 'Sub-agent', aside: `${text('description') ?? ''}${where}` }
    }
    default:
      return { verb: name }
  }
}
