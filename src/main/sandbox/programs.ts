import which from 'which'
import { UserError } from '../support/errors'

const NAMES = ['bwrap', 'socat', 'nsenter', 'flock', 'env', 'bash'] as const

/** The paths of the programs that the sandbox is made of on Linux. */
export type LinuxPrograms = Record<(typeof NAMES)[number], string>

export const missingPrograms = (): string[] => NAMES.filter((name) => !which.sync(name, { nothrow: true }))

export function findPrograms(): LinuxPrograms {
  const find = (name: string): string => {
    const path = which.sync(name, { nothrow: true })
    if (!path) throw new UserError(`The sandbox needs ${name}, which was not found.`)
    return path
  }
  return Object.fromEntries(NAMES.map((name) => [name, find(name)])) as LinuxPrograms
}
