import type { SandboxSupport, Wall } from '../../shared/draft'

export const SANDBOXES: Record<SandboxSupport['kind'], { name: string; meaning: string }> = {
  overlay: {
    name: 'Bubblewrap with overlays',
    meaning: 'Commands are contained. What they write in lent folders, such as node_modules, stays private.',
  },
  bind: {
    name: 'Bubblewrap without overlays',
    meaning:
      'Commands are contained. Lent folders, such as node_modules, are cloned where that is cheap, and otherwise read-only.',
  },
  'own-path': {
    name: 'Bubblewrap',
    meaning: 'Commands are contained. They see a draft at a path of its own, and cannot read the project.',
  },
  seatbelt: {
    name: 'macOS Seatbelt',
    meaning: 'Commands are contained. They see a draft at a path of its own, and cannot read the project.',
  },
  none: {
    name: 'No sandbox',
    meaning:
      'Commands are not contained, so the agent asks first. What they write in lent folders, such as node_modules, is written in your project.',
  },
}

export const WALL_VERBS: Record<Wall['kind'], string> = { host: 'reach', read: 'read', write: 'write' }

export const wallKey = ({ kind, target }: Wall): string => `${kind} ${target}`
