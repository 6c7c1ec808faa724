import type { ProjectSettings } from '../../settings/types'
import type { SkillLibrary } from '../../tools/skill'
import { folderGuidedBy, placeInProject, placesAround } from './places'
import { AROUND, folderOfKey, scanPlace, type Guidance, type Keyed, type Skill } from './scan'
import { GuidanceFiles } from './sources'

/** Finds instructions and skills for one turn of one agent, in the folders that it works in. */
export interface InstructionFinder extends SkillLibrary {
  /** The agent read or wrote this path. */
  touched(path: string): void
  /** Another hand changed this path. */
  changed(path: string): void
  /** What applies now and is not among the keys `given`. */
  takeNew(given: ReadonlySet<string>): Promise<{ texts: string[]; keys: string[] }>
}

interface Options {
  root: string
  home: string
  settings: ProjectSettings
  /** What earlier turns were given, which stays in force. */
  givenBefore: Iterable<string>
  /** Told once of each file that cannot be used. */
  onProblem(text: string): void
}

const SKILLS_HEADING = 'Skills are available. When one fits the task, load it with the Skill tool before you start:'

export function createInstructionFinder({ root, home, settings, givenBefore, onProblem }: Options): InstructionFinder {
  const files = new GuidanceFiles(root, home, settings)
  const switchedOn = new Set(givenBefore)
  const touchedPaths = new Set<string>()
  /** Outer folders come before inner ones. Undefined: yet to be scanned. */
  const folders = new Map<string, Guidance[] | undefined>()
  const visit = (folder: string): void => void (folders.has(folder) || folders.set(folder, undefined))
  for (const folder of [AROUND, '', ...[...switchedOn].map(folderOfKey)]) visit(folder)

  async function scanned(): Promise<Guidance[]> {
    const all: Guidance[] = []
    for (const [folder, known] of folders) {
      const places = known ? [] : folder === AROUND ? placesAround(root, home) : [placeInProject(root, folder)]
      const guidance = known ?? (await Promise.all(places.map((place) => scanPlace(files, place, folder))))
      folders.set(folder, guidance)
      all.push(...guidance)
    }
    return all
  }

  function isOn({ key, matches }: Keyed): boolean {
    if (!matches || switchedOn.has(key)) return true
    const folder = folderOfKey(key)
    const prefix = folder === AROUND || folder === '' ? '' : `${folder}/`
    return [...touchedPaths].some((path) => path.startsWith(prefix) && matches(path.slice(prefix.length)))
  }

  /** Of two skills with one name, the one that was found later, and so lies nearer to the work, counts. */
  function skillsOf(all: Guidance[]): Skill[] {
    const skills = all.flatMap((guidance) => guidance.skills).filter(isOn)
    return [...new Map(skills.map((skill) => [skill.name, skill])).values()]
  }

  function changed(path: string): void {
    const folder = folderGuidedBy(path)
    if (folder !== undefined && folders.has(folder)) folders.set(folder, undefined)
  }

  return {
    changed,
    touched(path) {
      touchedPaths.add(path)
      const parts = path.split('/')
      const packages = parts.indexOf('node_modules')
      // A dependency's instructions are for its own authors. The path itself is visited, since it may be a folder.
      const depth = packages < 0 ? parts.length : packages
      for (let length = 1; length <= depth; length++) visit(parts.slice(0, length).join('/'))
      changed(path)
    },
    async takeNew(given) {
      const all = await scanned()
      const notes = all.flatMap((guidance) => guidance.notes).filter((note) => !given.has(note.key) && isOn(note))
      const distinct = notes.filter((note, index) => notes.findIndex(({ key }) => key === note.key) === index)
      for (const { text, isProblem } of distinct) if (isProblem) onProblem(text)
      const skills = skillsOf(all).filter(({ key }) => !given.has(key))
      const listing = [SKILLS_HEADING, ...skills.map(({ name, description }) => `- ${name}: ${description}`)].join('\n')
      return {
        texts: [...distinct.map(({ text }) => text), ...(skills.length > 0 ? [listing] : [])],
        keys: [...distinct, ...skills].map(({ key }) => key),
      }
    },
    async skills() {
      // Read afresh: a skill in an ignored folder changes without a word from the timeline.
      for (const folder of folders.keys()) folders.set(folder, undefined)
      return skillsOf(await scanned())
    },
  }
}
