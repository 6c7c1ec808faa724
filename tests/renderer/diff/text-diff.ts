import { createDiffer } from '../../../src/main/text/diff/differ'

const contentOf = (lines: string[]) => ({ bytes: Buffer.from(lines.map((line) => `${line}\n`).join('')) })

/** The core's own diff of two lists of lines. */
export async function fileDiffOf(before: string[], after: string[], path = 'a.txt') {
  const differ = createDiffer()
  try {
    return await differ.describe({ path, before: contentOf(before), after: contentOf(after) })
  } finally {
    await differ.close()
  }
}

export async function textDiffOf(before: string[], after: string[]) {
  const { body } = await fileDiffOf(before, after)
  if (body.kind !== 'text') throw new Error('Expected a text diff.')
  return body
}
