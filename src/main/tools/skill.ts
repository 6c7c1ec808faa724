import { z } from 'zod'
import type { DescribedTool, Tool } from './types'

export interface SkillLibrary {
  /** The skills that are switched on now. */
  skills(): Promise<{ name: string; directory: string; body: string }[]>
}

const input = z.object({ skill: z.string().min(1).describe('The name of the skill, as it was listed.') })

export const describedSkill: DescribedTool<z.infer<typeof input>> = {
  name: 'Skill',
  input,
  summarise: ({ skill }) => ({ verb: 'Use the skill', code: skill, subject: skill, isLookup: true }),
}

export const skillTool = (library: SkillLibrary): Tool<z.infer<typeof input>> => ({
  ...describedSkill,
  description:
    'Loads a skill: instructions for one kind of task, written for this project or by the person. ' +
    'Skills are listed in system reminders as they become available. ' +
    'When one fits the task, load it first and follow it. Do not guess at names.',
  kind: 'read',
  needs: ({ skill }) => ({ name: skill }),
  async run({ skill: wanted }) {
    const skills = await library.skills()
    const skill = skills.find(({ name }) => name === wanted)
    if (skill)
      return { content: `Skill ${skill.name}. Paths in it are relative to ${skill.directory}.\n\n${skill.body}` }
    const next = skills.length > 0 ? `Choose from: ${skills.map(({ name }) => name).join(', ')}.` : 'Go on without one.'
    return { content: `There is no skill named ${wanted}. ${next}`, isError: true }
  },
})
