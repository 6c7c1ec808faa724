import prettyBytes from 'pretty-bytes'
import type { EditFault } from '../text/edit/apply-edits'
import type { Diagnosis, MissCause } from '../text/edit/diagnose'
import type { CellFault } from '../text/notebook/edit'
import { counted } from '../text/words'
import type { Secret } from '../text/secrets'
import type { LineRange } from './reads/line-ranges'

/** Why a call is refused. */
export type Reason =
  | EditFault
  | CellFault
  | { kind: 'secret'; secrets: Secret[] }
  | { kind: 'same-text' | 'no-change' | 'lone-surrogate' | 'repeat-of-rejected' | 'planning' }
  | { kind: 'unc' | 'tilde' | 'outside' | 'leads-elsewhere' }
  | { kind: 'denied' | 'denied-call'; rule: string }
  | { kind: 'declined'; report: string }
  | { kind: 'folder' | 'special-file' | 'under-a-file' | 'binary' | 'read-only' | 'no-permission' }
  | { kind: 'symlink' | 'hard-link' | 'exists' | 'not-a-folder' }
  | { kind: 'too-large'; size: number; limit: number }
  | { kind: 'unusable-media'; problem: string }
  | { kind: 'missing'; similar: string[] }
  | { kind: 'notebook' | 'breaks-notebook' }
  | { kind: 'unread'; isUnsent: boolean }
  | { kind: 'partly-read'; unseen: LineRange[] }
  | { kind: 'stale'; notice: string }
  | { kind: 'invalid-settings'; problem: string }
  | { kind: 'unknown-encoding'; encoding: string }
  | { kind: 'past-the-end'; total: number; unit: 'line' | 'cell' }
  | { kind: 'bad-search'; problem: string }

const MAX_LISTED = 20
const listed = (items: (string | number)[]): string =>
  items.slice(0, MAX_LISTED).join(', ') + (items.length > MAX_LISTED ? ', …' : '')

const size = (bytes: number): string => prettyBytes(bytes, { binary: true })

const MISS_ADVICE: Record<MissCause, string> = {
  'empty-file': 'The file is empty. Fill it with Write.',
  'line-numbers': "It holds the line-number prefix of Read's output. Leave that out of old_string and new_string.",
  'trailing-blanks': 'It differs from the file in the blanks at the ends of lines. Copy those as the file has them.',
  tabs: 'It differs from the file in tabs against spaces. Copy the indentation as the file has it.',
  spacing: 'It differs from the file in the number of spaces. Copy the indentation as the file has it.',
  'no-break-spaces':
    'One has a no-break space (U+00A0 or U+202F) where the other has a plain space. Copy it from the file, or match a shorter text without it.',
  'normal-form':
    'It differs from the file in Unicode normal form: accents are composed (NFC) in one and separate (NFD) in the other. Copy them from the file, or match a shorter text without them.',
}

function explainMiss({ cause, lines }: Diagnosis, path: string): string {
  const advice = cause ? MISS_ADVICE[cause] : 'Copy it exactly from the file, reading that again if need be.'
  const heading = cause ? 'The file has:' : 'The nearest lines are:'
  return `old_string was not found in ${path}. ${advice}${lines ? `\n${heading}\n${lines}` : ''}`
}

function explainUnseen(unseen: LineRange[], path: string): string {
  const ranges = unseen.map(({ first, last }) => (first === last ? first : `${first}-${last}`))
  const which = unseen.every(({ last }) => last < Infinity) ? ` (not seen, or cut: lines ${listed(ranges)})` : ''
  return `You have not read all of ${path}${which}, so replacing it could lose text. Read the rest, or change just a part of it with an edit.`
}

function explain(reason: Reason, path: string): string {
  switch (reason.kind) {
    case 'secret': {
      const kinds = listed([...new Set(reason.secrets.map(({ kind }) => kind))])
      return `The new text holds what looks like a secret (${kinds}), and ${path} is an instruction file that others share. Name an environment variable there instead.`
    }
    case 'same-text':
      return 'old_string and new_string are the same (all line ends count as equal), so there is nothing to change. Put the text that you want in new_string.'
    case 'no-change':
      return `This would change no byte of ${path}: it already has that text. Go on to the next step.`
    case 'lone-surrogate':
      return 'The input holds half of a surrogate pair, which no file can store. Send the whole character.'
    case 'repeat-of-rejected':
      return `This has the same effect on ${path} as an earlier call that the person rejected. Follow what they said there.`
    case 'unc':
      return `${path} is a UNC network path outside the project, which is never opened. Use a path inside the project.`
    case 'tilde':
      return `${path} starts with ~, which only a shell takes for the home folder. Give an absolute path, or start with ./~ for a folder of that name.`
    case 'outside':
      return `${path} is outside the project, once its links are resolved. Only files inside the project can be changed.`
    case 'leads-elsewhere':
      return `${path} came to lead somewhere else while the person was being asked, so their answer does not hold for it. Send the call again.`
    case 'planning':
      return 'Plan mode is on: nothing can be changed, and only commands that plainly just read can run. Finish your plan and present it.'
    case 'denied-call':
      return `The rule ${reason.rule} denies this call of ${path}. Go on without it.`
    case 'denied':
      return `${path} is denied by the rule ${reason.rule}. Do not reach it another way; ask the person if you need it.`
    case 'declined':
      return reason.report
    case 'folder':
      return `${path} is a directory, not a file. List it with LS, name a file in it, or use Bash to move or remove all of it.`
    case 'special-file':
      return `${path} is not a regular file, but a device, pipe or socket. Use Bash if you need it.`
    case 'under-a-file':
      return `${path} cannot be created, because a file stands where one of its folders would be. Choose another path.`
    case 'binary':
      return `${path} is a binary file, not text. Use Bash with a program that knows its format. If it is UTF-16 without a BOM, Read it with encoding "utf-16le" or "utf-16be".`
    case 'read-only':
      return `${path} is marked read-only. It may be generated or locked: ask the person before changing its mode.`
    case 'no-permission':
      return `The system gives no permission to read ${path}. Ask the person to change that.`
    case 'symlink':
      return `${path} is a symbolic link. To remove or rename the link itself, use Bash. To act on the file that it points to, name that file.`
    case 'hard-link':
      return `${path} has other hard links, which Move would part it from. Use Bash to rename it.`
    case 'exists':
      return `${path} already exists, and Move never overwrites. Choose another name, or Delete it first.`
    case 'not-a-folder':
      return `${path} is a file, not a directory. Use Read or Grep on it.`
    case 'too-large':
      return `${path} is ${size(reason.size)}, over the limit of ${size(reason.limit)}. Use Bash to work on it or to make a smaller copy.`
    case 'unusable-media':
      return `${path} cannot be shown: ${reason.problem}. Use Bash to make a copy that can be.`
    case 'missing':
      return reason.similar.length > 0
        ? `${path} does not exist. Did you mean ${reason.similar.join(' or ')}?`
        : `${path} does not exist. Look for it with Glob, or create it with Write.`
    case 'notebook':
      return `${path} is a Jupyter notebook. Change its cells with NotebookEdit.`
    case 'breaks-notebook':
      return `That content would leave ${path} an invalid notebook. Change its cells with NotebookEdit.`
    case 'unread':
      return reason.isUnsent
        ? `You had not yet seen ${path} when you made this call: its Read is in the same reply. Check what that gave, and send the call again.`
        : `You have not read ${path} yet. Read it first, then send the call again.`
    case 'partly-read':
      return explainUnseen(reason.unseen, path)
    case 'stale':
      return `${path} has changed since you read it, so this call was not applied. Take the change into account, and send the call again if it still fits.\n${reason.notice}`
    case 'not-found':
      return explainMiss(reason, path)
    case 'ambiguous':
      return `old_string has ${reason.mayBeMore ? 'at least ' : ''}${reason.count} matches in ${path}, ${reason.lines.length === 1 ? 'on line' : 'on lines'} ${reason.lines.join(', ')}${reason.count > MAX_LISTED ? ' and on' : ''}. Add surrounding text to make it unique, or set replace_all to change every match.`
    case 'too-many':
      return `old_string has too many matches in ${path} to replace in one edit. Use Bash for a change of that size.`
    case 'own-text':
      return 'old_string matches text that an earlier edit of this call wrote. Merge the two edits, or add surrounding text so that it matches only the original.'
    case 'not-empty':
      return `An empty old_string only creates a file, and ${path} already has content. Give the text to replace, or use Write.`
    case 'needs-encoding':
      return `${path} is not valid UTF-8, so this change could corrupt it. Read it again with its encoding (such as "windows-1252" or "shift_jis"), then send the call again.`
    case 'cannot-hold':
      return `The encoding of ${path}, ${reason.encoding}, cannot hold ${JSON.stringify(reason.character)}. Write that another way, such as with an escape.`
    case 'wrong-encoding':
      return `${path} is not valid ${reason.encoding}, so it cannot be changed safely. Read it again with the right encoding.`
    case 'unknown-encoding':
      return `${JSON.stringify(reason.encoding)} is not a known encoding, or leaves the byte order open. Use a name such as "windows-1252", "shift_jis", "gbk" or "utf-16le".`
    case 'invalid-settings':
      return `This would leave ${path} invalid: ${reason.problem}. Correct that and send the call again.`
    case 'not-a-notebook':
      return `${path} is not a valid Jupyter notebook (an .ipynb file of nbformat 4). Use Edit for other files, or Write to repair this one.`
    case 'no-such-cell':
      return `${path} has no such cell. ${reason.ids.length > 0 ? `Its cells are ${listed(reason.ids)}.` : 'It is empty: insert a cell without cell_id.'}`
    case 'needs-cell-id':
      return 'Replacing or deleting a cell needs cell_id. Give the id that Read shows.'
    case 'needs-cell-type':
      return 'Inserting a cell needs cell_type. Give "code" or "markdown".'
    case 'past-the-end':
      return `${path} has only ${counted(reason.total, reason.unit)}. Use a smaller offset.`
    case 'bad-search':
      return `The search could not run. Correct it and try again.\n${reason.problem}`
  }
}

/** Thrown by a tool that has changed nothing. Its message names the cause and the next step. */
export class Refusal extends Error {
  override name = 'Refusal'
  readonly reason: Reason

  /** `lead` goes before the explanation. */
  constructor(path: string, reason: Reason, lead = '') {
    super(lead + explain(reason, path))
    this.reason = reason
  }
}
