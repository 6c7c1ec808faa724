import prettyBytes from 'pretty-bytes'
import type { Publish } from '../../../shared/contract'
import { warn } from './lines'

export const tellOfPruning: Publish = (event) => {
  if (event.type !== 'timeline.pruned' || event.freedBytes === 0) return
  const { versions, freedBytes, limitBytes } = event
  const lost = `${versions} earlier ${versions === 1 ? 'version' : 'versions'} of files, the largest first`
  warn([
    `History passed its limit of ${prettyBytes(limitBytes)}, so Stet pruned ${prettyBytes(freedBytes)}: ${versions > 0 ? lost : 'what no entry needs'}. Raise historyLimitMb in the settings to keep more.`,
  ])
}
