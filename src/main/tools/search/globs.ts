import { below } from './project-files'

const SPECIAL = /[()[\]{}!+@|]/g
/** Each doubles the number of readings. */
const MOST_DOUBTFUL_NAMES = 4

/** `app/(shop)/[id]` may be a pattern or a path to the letter, name by name. */
function readingsOf(pattern: string): string[] {
  let readings: string[][] = [[]]
  for (const name of pattern.split('/')) {
    const literal = name.replace(SPECIAL, '\\$&')
    const ways = literal === name || readings.length >= 2 ** MOST_DOUBTFUL_NAMES ? [name] : [name, literal]
    readings = readings.flatMap((names) => ways.map((way) => [...names, way]))
  }
  return readings.map((names) => names.join('/'))
}

/**
 * Matches names under `start`, from there or from the project's top. A pattern without `/` matches a file's own name at
 * any depth, `!` negates, and `*.js, *.ts` is either.
 */
export async function globMatcher(sent: string, start: string): Promise<(name: string) => boolean> {
  const { default: picomatch } = await import('picomatch')
  const isNegated = /^!(?!\()/.test(sent)
  const whole = sent.slice(Number(isNegated)).normalize()
  const matchers = [...new Set([whole, ...whole.split(/,\s*(?![^{]*\})|\s+(?=\*)/)])].filter(Boolean).map((pattern) => {
    const isMatch = picomatch(readingsOf(pattern.replace(/\/$/, '/**')), { dot: true, nonegate: true })
    if (!pattern.includes('/')) return (name: string) => isMatch(name.slice(name.lastIndexOf('/') + 1))
    const isFromTopToo = start !== '.' && pattern.startsWith(`${start}/`)
    return (name: string) => isMatch(below(start.normalize(), name) || name) || (isFromTopToo && isMatch(name))
  })
  return (name) => matchers.some((matches) => matches(name.normalize())) !== isNegated
}
