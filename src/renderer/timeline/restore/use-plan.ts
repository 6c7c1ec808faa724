import { useMemo, useState } from 'react'
import type { RestorePreview, RestoreRequest } from '../../../shared/timeline'
import { messageOf, plural, useCoreEvent, type Loaded } from '../../ui'
import { chosenPaths, describeOutcome, heldFor, isChosen, plannedFiles, type Choices, type PlannedFile } from './plan'

interface Approval extends Pick<RestoreRequest, 'paths' | 'discardsUnstored'> {
  token?: string
}

export interface Plan {
  preview: RestorePreview | undefined
  files: PlannedFile[]
  chosen: PlannedFile[]
  choices: Choices
  choose: (files: PlannedFile[], isChosen: boolean) => void
  /** What confirming does, or what stands in its way. */
  outcome: string
  canConfirm: boolean
  /** False when a ticked file would be lost for good. */
  canBeUndone: boolean
  isBusy: boolean
  /** Files changed after the preview was made. */
  isOutdated: boolean
  /** Why the last attempt wrote nothing. */
  refusal: string | undefined
  refresh: () => void
  /** Runs `apply` for the ticked files. When it is refused, the preview is made again. */
  confirm: (apply: (approval: Approval) => Promise<void>) => void
}

/** A preview is never replaced unasked, so that what is confirmed is what was read. */
export function usePlan(
  preview: RestorePreview | undefined,
  source: Pick<Loaded<unknown>, 'loading' | 'reload'>,
): Plan {
  const [choices, setChoices] = useState<Choices>(new Map())
  const [isBusy, setIsBusy] = useState(false)
  const [isOutdated, setIsOutdated] = useState(false)
  const [refusal, setRefusal] = useState<string>()
  useCoreEvent('timeline.entry', () => !source.loading && !isBusy && setIsOutdated(true))

  const files = useMemo(() => (preview ? plannedFiles(preview) : []), [preview])
  const chosen = useMemo(() => files.filter((file) => isChosen(file, choices)), [files, choices])
  const conflicts = chosen.filter((file) => file.kind === 'conflict').length
  const canBeUndone = heldFor(chosen, 'unstored').length === 0

  function refresh(reason?: string): void {
    setRefusal(reason)
    setIsOutdated(false)
    source.reload()
  }

  return {
    preview,
    files,
    chosen,
    choices,
    choose: (some, value) => setChoices(new Map([...choices, ...some.map(({ path }) => [path, value] as const)])),
    outcome: conflicts > 0 ? `Blocked by ${plural(conflicts, 'conflict')}.` : describeOutcome(chosen),
    canConfirm: chosen.length > 0 && conflicts === 0,
    canBeUndone,
    isBusy: isBusy || (source.loading && preview !== undefined),
    isOutdated,
    refusal,
    refresh: () => refresh(),
    confirm(apply) {
      setIsBusy(true)
      setRefusal(undefined)
      apply({ token: preview?.token, paths: chosenPaths(files, choices), discardsUnstored: !canBeUndone })
        .catch((error: unknown) => refresh(messageOf(error)))
        .finally(() => setIsBusy(false))
    },
  }
}
