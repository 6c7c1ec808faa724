// Changes as a patch in git's format. It is made of bytes, so line ends and encodings pass through untouched.
import { createHash } from 'node:crypto'
import { deflateSync } from 'node:zlib'
import { formatPatch, OMIT_HEADERS, structuredPatch } from 'diff'
import { isLeaf, type Change } from '../../history/file-state'
import { byPath } from '../../history/project-path'
import { listedFiles } from '../../review/file-list'
import { filesOfChanges, type FileVersion } from '../../review/file/file-under-review'
import type { ContentHash } from '../../support/hash'
import { nativeOf } from '../../workspace/disk'

export interface PatchPart {
  bytes: Buffer
  /** What git's format cannot say of this file, as a sentence. */
  lacks?: string
}

/** A file or a link, as git knows it. */
interface Blob {
  path: string
  mode: '100644' | '100755' | '120000'
  bytes: Buffer
}

type ReadContent = (hash: ContentHash) => Promise<Buffer>

const NOTHING = Buffer.alloc(0)
const DIFF_MS = 5000
const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~'
/** The letter for each length of a binary line, from 1 byte to 52. */
const LINE_LENGTHS = BASE85.slice(10, 62)

async function blobOf({ path, state }: FileVersion, read: ReadContent): Promise<Blob | undefined> {
  if (state?.kind === 'link') return { path, mode: '120000', bytes: Buffer.from(nativeOf(state.target)) }
  if (state?.kind !== 'file') return undefined
  return { path, mode: (state.mode ?? 0) & 0o100 ? '100755' : '100644', bytes: await read(state.hash) }
}

/** The library's own quoting takes every name for UTF-8. */
function quoted(path: string): string {
  const raw = Buffer.from(nativeOf(path)).toString('latin1')
  const escaped = raw.replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return escaped === path && !path.includes(' ') ? path : `"${escaped}"`
}

const idOf = (blob: Blob | undefined): string =>
  blob ? createHash('sha1').update(`blob ${blob.bytes.length}\0`).update(blob.bytes).digest('hex') : '0'.repeat(40)

function binaryLineOf(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4)
  let line = LINE_LENGTHS.charAt(bytes.length - 1)
  for (let at = 0; at < padded.length; at += 4) {
    const word = padded.readUInt32BE(at)
    for (let unit = 85 ** 4; unit >= 1; unit /= 85) line += BASE85.charAt(Math.floor(word / unit) % 85)
  }
  return line
}

function literalOf(bytes: Buffer): string {
  const packed = deflateSync(bytes)
  const lines = [`literal ${bytes.length}`]
  for (let at = 0; at < packed.length; at += LINE_LENGTHS.length) {
    lines.push(binaryLineOf(packed.subarray(at, at + LINE_LENGTHS.length)))
  }
  return `${lines.join('\n')}\n\n`
}

/** A text whose diff takes too long is given whole, as a binary file is. */
function bodyOf(before: Blob | undefined, after: Blob | undefined): string {
  const [old, next] = [before?.bytes ?? NOTHING, after?.bytes ?? NOTHING]
  if (old.equals(next)) return ''
  const options = { context: 3, timeout: DIFF_MS }
  const isText = !old.includes(0) && !next.includes(0)
  const patch = isText && structuredPatch('', '', old.toString('latin1'), next.toString('latin1'), '', '', options)
  if (!patch) return `GIT binary patch\n${literalOf(next)}${literalOf(old)}`
  const [from, to] = [before && quoted(`a/${before.path}`), after && quoted(`b/${after.path}`)]
  return `--- ${from ?? '/dev/null'}\n+++ ${to ?? '/dev/null'}\n${formatPatch(patch, OMIT_HEADERS)}`
}

/** One character for each byte. Empty where git sees no change. */
function sectionOf(before: Blob | undefined, after: Blob | undefined): string {
  const [first, last] = [before ?? after, after ?? before]
  if (!first || !last) return ''
  if ((first.mode === '120000') !== (last.mode === '120000')) {
    return sectionOf(before, undefined) + sectionOf(undefined, after)
  }
  const [oldId, newId] = [idOf(before), idOf(after)]
  const headers = [
    !before && `new file mode ${last.mode}`,
    !after && `deleted file mode ${first.mode}`,
    first.mode !== last.mode && `old mode ${first.mode}\nnew mode ${last.mode}`,
    first.path !== last.path && `rename from ${quoted(first.path)}\nrename to ${quoted(last.path)}`,
    oldId !== newId && `index ${oldId}..${newId}${before?.mode === after?.mode ? ` ${first.mode}` : ''}`,
  ].filter(Boolean)
  if (headers.length === 0) return ''
  const title = `diff --git ${quoted(`a/${first.path}`)} ${quoted(`b/${last.path}`)}`
  return `${[title, ...headers].join('\n')}\n${bodyOf(before, after)}`
}

async function partOf(base: FileVersion, next: FileVersion, read: ReadContent): Promise<PatchPart> {
  const lacking = (reason: string): PatchPart => ({ bytes: NOTHING, lacks: `The patch lacks ${next.path}: ${reason}.` })
  if (base.state?.kind === 'unstored') return lacking('its earlier content is not stored')
  if (!isLeaf(base.state) && !isLeaf(next.state)) return lacking('git keeps only files and links')
  const section = sectionOf(await blobOf(base, read), await blobOf(next, read))
  return section ? { bytes: Buffer.from(section, 'latin1') } : lacking("git keeps only a mode's executable bit")
}

/** File by file, so that a large draft is never in memory at once. */
export async function* gitPatchOf(changes: Change[], read: ReadContent): AsyncGenerator<PatchPart> {
  for (const { base, proposed } of listedFiles(filesOfChanges(changes.toSorted(byPath)))) {
    yield await partOf(base, proposed, read)
  }
}
