import { randomBytes } from 'node:crypto'
import { dirname, join } from 'node:path'
import pLimit from 'p-limit'
import { UserError } from '../support/errors'
import { launchPlainly, type Program } from '../support/program'
import { sourceOf } from './bubblewrap'
import { cacheVariables } from './caches'
import { encloseOnLinux, encloseOnMacOS, type Enclosure } from './enclosure'
import { readPlaced } from './layers'
import { planLayout } from './layout'
import { isAtProjectPath, placedBy, placeLoans, planLoans, watchLoans, writtenLoans, type Loans } from './loans'
import { expandHome, statOf } from './paths'
import { openForward } from './ports'
import { watchProcesses } from './processes'
import { withoutSecrets } from './secrets'
import type { Forward, Sandbox, SandboxCommand, SandboxOptions, Wall } from './types'
import { fileWallsIn, unresolvedHostsIn } from './walls'

interface Started {
  loans: Loans
  /** There is none where nothing is contained. */
  enclosure?: Enclosure
}

interface Launched {
  program: Program
  wallsIn(output: string): Wall[]
}

/** Lends a draft its folders and contains its commands. Nothing starts until the first command. */
export function openSandbox(options: SandboxOptions): Sandbox {
  const { support, projectRoot, draftRoot, layersFolder, network, resources = [] } = options
  const { kind } = support
  const folders = { projectRoot, draftRoot, layersFolder }
  const inTurn = pLimit(1)
  const refusedHosts = new Map<string | undefined, Set<string>>()
  const forwards = new Set<Forward>()
  let { lent } = options
  let planned: Loans | undefined
  let started: Started | undefined
  let hosts: string[] = []
  let areClonesStale = false
  let isClosed = false

  const plan = (): Loans => (planned ??= planLoans(kind, folders, lent))

  function onRefused(host: string, commandId: string | undefined): void {
    refusedHosts.set(commandId, (refusedHosts.get(commandId) ?? new Set<string>()).add(host))
  }

  async function stop(): Promise<void> {
    const enclosure = started?.enclosure
    started = undefined
    await enclosure?.end()
  }

  const start = (): Promise<Started> =>
    inTurn(async () => {
      if (isClosed) throw new UserError('The draft is closed, so no command can run in it.')
      if (started?.enclosure?.isAlive() === false) await stop()
      if (started) return started
      if (!statOf(draftRoot)) throw new UserError(`The draft's folder ${draftRoot} no longer exists.`)
      const loans = await placeLoans(plan(), folders, areClonesStale)
      areClonesStale = false
      if (kind === 'none') return (started = { loans })
      const enclose = kind === 'seatbelt' ? encloseOnMacOS : encloseOnLinux
      const enclosure = await enclose({ layersFolder, loans: loans.list, network, hosts: () => hosts, onRefused })
      return (started = { loans, enclosure })
    })

  async function launch(program: Program, commandId: string, isReadOnly = false): Promise<Launched> {
    const access = await options.access()
    const { loans, enclosure } = await start()
    // Git must not climb out of a draft that has no repository, into one that holds STET_HOME.
    const ceiling = isAtProjectPath(kind) ? {} : { GIT_CEILING_DIRECTORIES: dirname(draftRoot) }
    if (!enclosure)
      return { program: await launchPlainly({ ...program, env: { ...program.env, ...ceiling } }), wallsIn: () => [] }

    hosts = access.allowed.hosts
    const { mountsRoot, tempFolder } = enclosure
    const { cwd, opened } = program
    const ownFolders = opened?.writable
    const layout = planLayout({ ...folders, kind, loans, access, resources, mountsRoot, isReadOnly, ownFolders })
    const hasNetwork = network || opened?.network === true
    const place = sourceOf(layout, cwd)
    if (!place || !statOf(join(mountsRoot, place)))
      throw new UserError(`The folder ${cwd} is not in the draft, so no command can run in it.`)
    const caches = loans.list.filter(({ role }) => role === 'cache').map(({ source }) => source)
    const env = {
      // npm's look for a newer npm would be reported as the wall that stopped a failing test.
      npm_config_update_notifier: 'false',
      ...withoutSecrets(program.env, access.secretVariables),
      ...cacheVariables(caches, tempFolder),
      ...(!hasNetwork && enclosure.proxyVariables(commandId)),
      ...ceiling,
      ...{ TMPDIR: tempFolder, TMP: tempFolder, TEMP: tempFolder, PWD: cwd },
      ...program.ownEnv,
    }
    const fixed = [projectRoot, draftRoot, layersFolder, ...access.hidden.map(expandHome)]
    return {
      program: enclosure.wrap({ file: program.file, args: program.args, cwd, env }, layout, hasNetwork),
      wallsIn(output) {
        const unresolved = hasNetwork ? [] : unresolvedHostsIn(output, access.allowed.hosts)
        const refused = new Set([...(refusedHosts.get(commandId) ?? []), ...unresolved])
        return [
          ...[...refused].map((target): Wall => ({ kind: 'host', target })),
          ...fileWallsIn(output, { layout, cwd, fixed, isSeatbelt: kind === 'seatbelt' }),
        ]
      },
    }
  }

  function command(): SandboxCommand {
    const id = randomBytes(8).toString('hex')
    let launched: Launched | undefined
    let written: (() => Promise<string[]>) | undefined
    let mayRunOn: (() => Promise<boolean>) | undefined
    return {
      async launch(program) {
        const { loans, enclosure } = await start()
        written = await watchLoans(loans)
        mayRunOn = watchProcesses(enclosure?.processTable)
        launched = await launch(program, id)
        return launched.program
      },
      outcome: async (output) => ({
        walls: launched?.wallsIn(output) ?? [],
        written: (await written?.()) ?? [],
        mayRunOn: (await mayRunOn?.()) ?? false,
      }),
    }
  }

  return {
    kind,
    root: isAtProjectPath(kind) ? projectRoot : draftRoot,
    start: async () => void (await start()),
    launch: async (program) => (await launch(program, 'any')).program,
    launchReadOnly: async (program) => (await launch(program, 'any', true)).program,
    command,
    watchLent: async () => watchLoans((await start()).loans),
    lentPaths: () => Object.keys({ ...readPlaced(layersFolder), ...placedBy(plan()) }),
    writtenLayers: () => inTurn(() => writtenLoans(plan())),
    remount: (next) =>
      inTurn(async () => {
        lent = next ?? lent
        planned = undefined
        areClonesStale = true
        await stop()
      }),
    ports: () => Promise.resolve(started?.enclosure?.ports() ?? []),
    async forward(port) {
      if (network || kind === 'none' || kind === 'seatbelt') return { port, close: () => undefined }
      const forward = await openForward(port, () => started?.enclosure?.relayTo(port))
      forwards.add(forward)
      if (isClosed) forward.close()
      return forward
    },
    close() {
      isClosed = true
      for (const forward of forwards) forward.close()
      return inTurn(stop)
    },
  }
}
