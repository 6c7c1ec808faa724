// Which guests there are: the presets, with the settings laid over them.
import { parse } from 'node:path'
import which from 'which'
import type { GuestSetting } from '../../shared/guest-settings'
import type { Settings } from '../../shared/settings-schema'
import { PROXY_VARIABLES } from '../network/proxies'
import { UserError } from '../support/errors'
import { childEnvironment } from '../terminal/programs'
import { presets, type Preset } from './presets'

export interface Guest extends Pick<
  Partial<Preset>,
  'mode' | 'askingEnv' | 'titlesAreCommands' | 'install' | 'signIn'
> {
  name: string
  title: string
  command: string
  args: string[]
  terminalCommand: string
  env: Record<string, string>
  keyVariables: string[]
  writable: string[]
}

type GuestSettings = Pick<Settings, 'agents' | 'providers'>

function combined(name: string, preset: Preset | undefined, setting: GuestSetting | undefined): Guest {
  return {
    ...{ name, title: name, terminalCommand: name, keyVariables: [], ...preset },
    command: setting?.command ?? preset?.command ?? name,
    args: setting?.args ?? preset?.args ?? [],
    env: setting?.env ?? {},
    writable: [...new Set([...(preset?.writable ?? []), ...(setting?.writable ?? [])])],
  }
}

export function listGuests({ agents = {}, providers = {} }: GuestSettings): Guest[] {
  const [known, own] = [new Map(Object.entries(presets())), new Map(Object.entries(agents))]
  const stetsKeys = Object.values(providers).map(({ keyVariable }) => keyVariable)
  return [...new Set([...known.keys(), ...own.keys()])].map((name) => {
    const guest = combined(name, known.get(name), own.get(name))
    return { ...guest, keyVariables: guest.keyVariables.filter((variable) => !stetsKeys.includes(variable)) }
  })
}

export function guestNamed(name: string, settings: GuestSettings): Guest {
  const guests = listGuests(settings)
  const guest = guests.find((each) => each.name === name)
  if (guest) return guest
  const names = guests.map((each) => each.name).join(', ')
  throw new UserError(`There is no agent named ${name}. Choose one of ${names}, or add it to agents in the settings.`)
}

/** The guest that a program in a terminal is, such as Claude Code for `claude`. */
export const guestRunAs = (program: string, settings: GuestSettings): Guest | undefined =>
  listGuests(settings).find(({ terminalCommand }) => terminalCommand === parse(program).name)

export const titleOfGuest = (name: string): string => new Map(Object.entries(presets())).get(name)?.title ?? name

export const findProgram = async ({ command, env }: Guest): Promise<string | undefined> =>
  (await which(command, { nothrow: true, path: env.PATH })) ?? undefined

/** What a guest needs of the variables that a sandbox takes out: its own keys, and a proxy's password. Its `env` goes over those. */
export function passedOnTo({ keyVariables, env: own }: Guest): Record<string, string> {
  const env = childEnvironment()
  const inherited = [...keyVariables, ...PROXY_VARIABLES].flatMap((name) =>
    env[name] ? [[name, env[name]] as const] : [],
  )
  return { ...Object.fromEntries(inherited), ...own }
}
