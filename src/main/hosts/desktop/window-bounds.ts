import { join } from 'node:path'
import { screen, type BrowserWindow, type Rectangle } from 'electron'
import { z } from 'zod'
import { openStateFile } from '../../settings/state-file'
import type { Report } from '../../support/errors'

const DEFAULT_SIZE = { width: 1440, height: 900 }
/** A new window stands this far from the one in front, so that it does not look like the same. */
const STEP = 28

const placeSchema = z.object({
  bounds: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  isMaximized: z.boolean(),
})

export interface WindowPlace {
  bounds: Partial<Rectangle>
  isMaximized: boolean
  remember(window: BrowserWindow): void
}

function stepFrom(window: BrowserWindow): z.infer<typeof placeSchema> {
  const { x, y, ...size } = window.getNormalBounds()
  return { bounds: { x: x + STEP, y: y + STEP, ...size }, isMaximized: window.isMaximized() }
}

/** Beside the window in front, or else where the last one stood, moved onto a display that is still there. */
export function placeOfNewWindow(home: string, front: BrowserWindow | undefined, report: Report): WindowPlace {
  const file = openStateFile(join(home, 'window.json'), { schema: placeSchema.nullable(), empty: null, report })
  const saved = front ? stepFrom(front) : file.read()
  const area = (saved ? screen.getDisplayMatching(saved.bounds) : screen.getPrimaryDisplay()).workArea
  const size = saved?.bounds ?? DEFAULT_SIZE
  const width = Math.min(size.width, area.width)
  const height = Math.min(size.height, area.height)
  const position = saved && {
    x: Math.min(Math.max(saved.bounds.x, area.x), area.x + area.width - width),
    y: Math.min(Math.max(saved.bounds.y, area.y), area.y + area.height - height),
  }
  return {
    bounds: { width, height, ...position },
    isMaximized: saved?.isMaximized ?? false,
    remember: (window) => file.update(() => ({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() })),
  }
}
