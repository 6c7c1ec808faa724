import type { SandboxSupport, Wall } from '../../shared/draft'
import type { Launcher } from '../support/program'

export type { SandboxSupport, Wall }
export type SandboxKind = SandboxSupport['kind']

/** Paths are absolute, or start with `~/`. Those in the project are given by the project's own path. */
export interface Access {
  /** Files and folders that no command reads, whatever is allowed: STET_HOME, and what rules deny. */
  hidden: string[]
  allowed: {
    /** `example.com`, `*.example.com` or `example.com:443`. */
    hosts: string[]
    /** Opens a store of credentials, or something in the real /tmp or /run. */
    read: string[]
    /** Writes there are real. It never opens the project. A missing path is created. */
    write: string[]
  }
  /** Variables to remove besides those that look like secrets, such as a provider's `keyVariable`. */
  secretVariables?: string[]
}

export interface SandboxOptions {
  support: SandboxSupport
  /** Real paths, with no link in them. */
  projectRoot: string
  draftRoot: string
  /** Outside the draft. It belongs to this sandbox, and holds its layers and its temporary folder. */
  layersFolder: string
  /** Ignored folders, relative to the project, with `/`. Git's folders and tools' caches are found without being named. */
  lent: string[]
  /** Asked before each command, so a change holds from the next one on. */
  access(): Access | Promise<Access>
  /** The machine's own network, with no proxy. */
  network: boolean
  /** Stet's own files that programs need, such as the shells' scripts. They stay readable under /tmp. */
  resources?: string[]
}

export interface CommandOutcome {
  walls: Wall[]
  /** The lent folders that changed while it ran, named as by `writtenLayers`. Only the top of a large layer is looked at. */
  written: string[]
  /** A process that it started may still run, and so change files at any time. */
  mayRunOn: boolean
}

export interface SandboxCommand {
  launch: Launcher
  /** Ask once it has ended, or at any time for one that runs on. `output` is what it printed, or the end of that. */
  outcome(output: string): Promise<CommandOutcome>
}

export interface Forward {
  /** On the machine's own 127.0.0.1. It is the same number as inside when that is free. */
  port: number
  close(): void
}

export interface Sandbox {
  readonly kind: SandboxKind
  /** Where commands see the draft. A program's `cwd` is given in these terms. */
  readonly root: string
  /** Starts it ahead of the first command. */
  start(): Promise<void>
  /** Hand it to `runCommand`, `runAttached` or a terminal's tab. The first use starts the sandbox. */
  launch: Launcher
  /** The same, for a program that is to change nothing in the draft or its lent folders. Only a sandbox holds it to that. */
  launchReadOnly: Launcher
  /** The same, for one command whose walls and writes are wanted. */
  command(): SandboxCommand
  /** Gives a way to ask which lent folders have changed since now, for a program that runs many commands. */
  watchLent(): Promise<() => Promise<string[]>>
  /** What lending puts in the draft's folder, relative with `/`: mount points, clones, links and `.git` files. None is a change. */
  lentPaths(): string[]
  /** Lent folders whose layer holds something: relative to the project, or absolute for a repository outside it. Caches are left out. */
  writtenLayers(): Promise<string[]>
  /** Call it when a lent folder changed in the project, or the list did. It ends all that runs inside. Layers are kept. */
  remount(lent?: string[]): Promise<void>
  /** The TCP ports that listen on the draft's own loopback. Empty where it shares the machine's. */
  ports(): Promise<number[]>
  forward(port: number): Promise<Forward>
  /** Ends every contained process, and every forward. Layers are kept. */
  close(): Promise<void>
}
