import { dirname, posix } from 'node:path'
import { distance } from 'fastest-levenshtein'
import { Refusal } from '../refusals'
import { entriesOf } from '../search/left-out'
import { visibleFiles } from '../search/project-files'
import type { AllowedPath, ToolContext } from '../types'
import { denialsOf } from './denied'

const MAX_SUGGESTIONS = 3
const MAX_TYPOS = 2

function nameAndStem(path: string): [string, string] {
  const name = path
    .slice(path.lastIndexOf('/') + 1)
    .toLowerCase()
    .normalize('NFKC')
  return [name, name.replace(/(?<=.)\.[^.]*$/, '')]
}

/** The same name elsewhere, the same name with another ending, or a slip of the keys. */
function resemblerOf(wanted: string): (path: string) => boolean {
  const [wantedName, wantedStem] = nameAndStem(wanted)
  const typos = Math.min(MAX_TYPOS, Math.floor(wantedStem.length / 3))
  return (path) => {
    const [name, stem] = nameAndStem(path)
    return (
      stem === wantedStem || (Math.abs(name.length - wantedName.length) <= typos && distance(name, wantedName) <= typos)
    )
  }
}

/** Names in the same folder that read the same, as with another kind of space. That holds outside the project too. */
async function lookAlikesOf({ name, location }: AllowedPath, { settings, tool }: ToolContext): Promise<string[]> {
  const denyingRule = denialsOf(settings, 'read', tool)
  const [wanted] = nameAndStem(name)
  return ((await entriesOf(dirname(location))) ?? [])
    .filter((entry) => nameAndStem(entry.name)[0] === wanted)
    .map((entry) => posix.join(posix.dirname(name), entry.name))
    .filter((other) => other !== name && !denyingRule(other))
}

/** The refusal for a path with nothing at it, naming the files that may have been meant. */
export async function missing(allowed: AllowedPath, context: ToolContext): Promise<Refusal> {
  const { name, path } = allowed
  const lookAlikes = await lookAlikesOf(allowed, context)
  if (path === undefined || lookAlikes.length > 0) return new Refusal(name, { kind: 'missing', similar: lookAlikes })
  const candidates = await visibleFiles('.', context, resemblerOf(path))
  const remoteness = (other: string): number =>
    distance(other, path) + (posix.dirname(other) === posix.dirname(path) ? 0 : 2)
  const similar = candidates
    .map((other) => ({ other, remoteness: remoteness(other) }))
    .sort((a, b) => a.remoteness - b.remoteness)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ other }) => other)
  return new Refusal(name, { kind: 'missing', similar })
}
