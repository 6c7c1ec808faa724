/** A process to start. */
export interface Program {
  file: string
  args: string[]
  cwd: string
  /** What it inherits. A sandbox takes the secrets out of this. */
  env: NodeJS.ProcessEnv
  /** Set for it on purpose, so laid over `env` as it is. */
  ownEnv?: Record<string, string>
  /** What a sandbox opens for this program alone, and for all that it starts. */
  opened?: Opening
}

export interface Opening {
  /** The machine's own network, with no proxy. */
  network: boolean
  /** Writes there are real. A store of credentials that lies directly in one of these folders is open too. */
  writable: string[]
}

/**
 * Gives the process to start in a program's place, with its whole environment in `env`.
 * Start it at once, in a session of its own: detached, or on a new pty. It lives as long as the program, and has its status.
 */
export type Launcher = (program: Program) => Promise<Program>

export const launchPlainly: Launcher = ({ ownEnv, ...program }) =>
  Promise.resolve({ ...program, env: { ...program.env, ...ownEnv } })

/** Where a program starts when it is not to run on the project. */
export interface ProgramPlace {
  cwd: string
  launch: Launcher
}

/** A copy of the project that stays open for a program that runs on. */
export interface HeldCopy extends ProgramPlace {
  /** Unset for the copy that contained commands get outside a draft. */
  draft?: string
  /** Aborted when the copy is given up, and the program has to end. */
  ended: AbortSignal
  release(): Promise<void>
}
