import { createProjectChanges, type ProjectChanges } from '../changes/project-changes'
import { openProject, type Options, type Project } from './project'

/** A project with what only a window needs, and so the command line does not load. */
export interface WindowProject extends Project {
  changes: ProjectChanges
}

export async function openWindowProject(options: Options): Promise<WindowProject> {
  const project = await openProject(options)
  const changes = createProjectChanges({ ...options, workspace: project.workspace, settings: project.settings })
  async function close(): Promise<void> {
    await changes.close().catch((error: unknown) => options.report('close the project', error))
    await project.close()
  }
  return { ...project, changes, close }
}
