import type { Differ } from '../../../../src/main/text/diff/differ'
import type { DiffInput } from '../../../../src/main/text/diff/sides'
import { hunksIn } from '../../../../src/shared/diff'

export const keptWhole = ({ path, before, after, encoding }: DiffInput) => ({
  ...{ path, encoding, idPrefix: path },
  sides: { base: before, proposed: after, kept: after },
})

/** The kept bytes once the hunks at these positions are rejected. */
export async function withoutHunks(differ: Differ, change: DiffInput, positions: number[]) {
  const input = keptWhole(change)
  const shown = hunksIn(await differ.describeKept(input))
  const result = await differ.chooseHunks({ ...input, hunks: positions.map((at) => shown[at].id), keep: false })
  if (result.refusal !== undefined) throw new Error(result.refusal)
  return typeof result.kept === 'string' ? input.sides[result.kept]!.bytes : result.kept
}
