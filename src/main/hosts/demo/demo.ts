import { mkdir, mkdtemp, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { BUILT_IN_PROVIDER } from '../../../shared/provider-settings'
import { installation } from '../installation'
import { openWindowProject, type WindowProject } from '../window-project'
import type { ProjectOptions } from '../project-files'
import { createScriptedProvider, DEMO_MODEL } from './scripted-model'

/** Opens a fresh copy of the demo project. The copy and its history go when it is closed. */
export async function openDemo(options: Omit<ProjectOptions, 'root'>): Promise<WindowProject> {
  const base = await realpath(await mkdtemp(join(tmpdir(), 'stet-demo-')))
  const root = join(base, 'forecast')
  const source = join(installation.resources, 'demo')
  await mkdir(root)
  // Written anew, since an installed file may be read-only and a copy would be too.
  for (const name of await readdir(source)) await writeFile(join(root, name), await readFile(join(source, name)))

  const provider = createScriptedProvider(root)
  const project = await openWindowProject({
    ...options,
    root,
    dataHome: join(base, 'data'),
    overrides: { mode: 'review', provider: BUILT_IN_PROVIDER, model: DEMO_MODEL.id },
    // The person's own are meant for their projects, and would fail on this one.
    fixed: { checks: [], hooks: { beforeWrite: [], afterWrite: [] } },
    providers: { get: () => provider },
  })
  const remove = (): Promise<void> => rm(base, { recursive: true, force: true, maxRetries: 3 })
  return { ...project, close: () => project.close().then(remove) }
}
