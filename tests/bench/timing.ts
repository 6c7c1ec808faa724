export const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]

export const ratio = (ours: number, theirs: number) =>
  `${(ours / theirs).toFixed(2)} × (${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms)`

export async function timed(work: () => unknown) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Runs a measurement three times, and prints each figure's median and range. */
export async function printMedians(measure: (round: number) => Promise<Record<string, number>>) {
  const rounds: Record<string, number>[] = []
  for (let round = 0; round < 3; round++) rounds.push(await measure(round))
  const rows = Object.keys(rounds[0]).map((name) => {
    const values = rounds.map((round) => Number(round[name].toPrecision(3)))
    return [name, { median: median(values), least: Math.min(...values), most: Math.max(...values) }]
  })
  console.table(Object.fromEntries(rows))
}
