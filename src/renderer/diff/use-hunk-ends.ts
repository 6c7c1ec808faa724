import { useMemo } from 'react'
import type { Hunk, TextDiff } from '../../shared/diff'
import { changedSpan, isAt, type Place } from './places'

interface HunkEnds {
  hunkEnds: Place[]
  hunkEndingAt: (place: Place) => { hunk: Hunk; name: string } | undefined
}

/** A hunk's controls stand under its last changed line. */
export function useHunkEnds({ hunks }: TextDiff): HunkEnds {
  const hunkEnds = useMemo(() => hunks.map((hunk) => changedSpan(hunk).last), [hunks])
  return {
    hunkEnds,
    hunkEndingAt(place) {
      const index = hunkEnds.findIndex(isAt(place))
      const hunk = hunks[index]
      return hunk && { hunk, name: `Hunk ${index + 1} of ${hunks.length}` }
    },
  }
}
