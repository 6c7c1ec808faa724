import { useCallback, useEffect, useEffectEvent, useState } from 'react'
import type { CommandInput, CommandName, CommandOutput, CoreEvent, EventOf } from '../../shared/contract'
import { call, on } from '../core'
import { messageOf } from './format'

export interface Loaded<Data> {
  /** The latest answer. It stays while a newer one loads. */
  data: Data | undefined
  error: string | undefined
  loading: boolean
  reload: () => void
}

/** Loads a command's answer, and again when the input or `version` changes. A null input loads nothing. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name> | null,
  version?: string | number,
): Loaded<CommandOutput<Name>> {
  const [reloads, setReloads] = useState(0)
  const [answer, setAnswer] = useState<{ request: string; data?: CommandOutput<Name>; error?: string }>()
  const request = input === null ? null : JSON.stringify([name, input, version, reloads])
  const ask = useEffectEvent(() => call(name, input as CommandInput<Name>))

  useEffect(() => {
    if (request === null) return
    let isCurrent = true
    ask().then(
      (data) => isCurrent && setAnswer({ request, data }),
      (error: unknown) => isCurrent && setAnswer({ request, error: messageOf(error) }),
    )
    return () => {
      isCurrent = false
    }
  }, [request])

  const isAnswered = answer?.request === request
  return {
    data: request === null ? undefined : answer?.data,
    error: isAnswered ? answer.error : undefined,
    loading: request !== null && !isAnswered,
    reload: useCallback(() => setReloads((count) => count + 1), []),
  }
}

/** Listens while the component is mounted. The listener may change from one render to the next. */
export function useCoreEvent<Type extends CoreEvent['type']>(
  type: Type,
  listener: (event: EventOf<Type>) => void,
): void {
  const onEvent = useEffectEvent(listener)
  useEffect(() => on(type, (event) => onEvent(event)), [type])
}
