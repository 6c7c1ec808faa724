import type { FileContent } from '../../history/file-content'
import type { PastWrite } from '../reads/reads'
import { Refusal } from '../refusals'
import type { ToolContext, ToolResult } from '../types'
import type { FileToChange } from './open'

interface Call {
  /** The input, but for the spelling of its path. */
  call: string
  /** The bytes that the call would make of an earlier content. */
  effectOn?(before: FileContent | null): Promise<Buffer | undefined>
  /** For a call that sets a text whatever was there: whether the file now has another. */
  isUndone?(): Promise<boolean>
}

async function isSame({ call, effectOn }: Call, past: PastWrite): Promise<boolean> {
  if (past.call === call) return true
  const bytes = await effectOn?.(past.before)
  return bytes !== undefined && past.after !== null && bytes.equals(past.after.bytes)
}

/** The answer to a call that has the same effect as an earlier one of its reply. */
export async function answerRepeat(
  target: FileToChange,
  call: Call,
  { reads }: ToolContext,
): Promise<ToolResult | undefined> {
  for (const past of reads.writesOfReply.filter(({ path }) => path === target.path)) {
    if (!(await isSame(call, past))) continue
    if (past.wasRejected) throw new Refusal(target.path, { kind: 'repeat-of-rejected' })
    const isBack = past.before?.hash === target.content?.hash || (past.after === null && target.content !== null)
    if (isBack || (await call.isUndone?.())) continue
    return {
      content: `An earlier call of this reply made the same change to ${target.path}, so it was not applied twice.`,
    }
  }
  return undefined
}
