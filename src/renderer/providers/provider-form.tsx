import { useId, useState, type FormEvent, type ReactNode } from 'react'
import type { KeyStatus } from '../../shared/app'
import type { ModelInfo, ProviderOverview, ProviderState, TrialResult } from '../../shared/provider'
import { providerTitle, type Preset } from '../../shared/provider-presets'
import { addressOf, isLocalAddress, type ProviderApi, type ProviderSetting } from '../../shared/provider-settings'
import { useAppState } from '../app/app-state'
import { call } from '../core'
import { Button, Callout, Dialog, Select, showToast, Spacer, TextField, useAttempt, type SelectOption } from '../ui'
import { KeyField } from './key-field'
import { ModelField } from './model-popup'
import { fieldsOf, settingFrom, type FieldProblems, type ProviderFields } from './provider-fields'
import styles from './providers.module.css'
import { TrialReport } from './trial-report'

const APIS: SelectOption<ProviderApi>[] = [
  { value: 'openai-chat', label: 'OpenAI Chat Completions' },
  { value: 'openai-responses', label: 'OpenAI Responses' },
  { value: 'anthropic', label: 'Anthropic Messages' },
  { value: 'gemini', label: 'Gemini' },
]

interface Props {
  overview: ProviderOverview
  existing?: ProviderState
  preset?: Preset
  onClose: () => void
}

const hostOf = (address: string): string | undefined => /^\w+:\/\/[^/]+/.exec(address.trim())?.[0]

/** Adds a provider to the settings, or changes one. */
export function ProviderForm({ overview, existing, preset, onClose }: Props): ReactNode {
  const taken = overview.providers.flatMap(({ name }) => (name === existing?.name ? [] : [name]))
  const [fields, setFields] = useState(() => fieldsOf(existing, preset, taken))
  const [problems, setProblems] = useState<FieldProblems>({})
  const [models, setModels] = useState<ModelInfo[]>([])
  const [lastTrial, setTrial] = useState<{ fields: ProviderFields; setting: ProviderSetting; result: TrialResult }>()
  // A test says nothing of what has been typed since it began.
  const trial = lastTrial?.fields === fields ? lastTrial : undefined
  const [testing, saving] = [useAttempt(), useAttempt()]
  const [isRemoving, setRemoving] = useState(false)
  const form = useId()

  const [name, key] = [fields.name.trim(), fields.key.trim() || undefined]
  const isSameHost =
    hostOf(fields.address) === hostOf(existing?.setting ? addressOf(existing.setting) : (preset?.baseUrl ?? ''))
  // The key in OPENAI_API_KEY is for OpenAI alone.
  const found = isSameHost ? overview.keyVariables.find((variable) => variable === preset?.keyVariable) : undefined
  const { savesTo, warning } = useAppState().key
  const isKept = isSameHost || existing?.key.source === 'environment'
  const keyStatus: KeyStatus = (isKept && existing?.key) || {
    source: found && !key ? 'environment' : null,
    savesTo,
    warning,
  }
  const hasPassed = trial !== undefined && !trial.result.problem
  const isTestNext = !existing && !hasPassed

  function change(changed: Partial<ProviderFields>): void {
    setFields({ ...fields, ...changed })
    setProblems({})
    if (changed.address ?? changed.api) setModels([])
    for (const { clearError } of [testing, saving]) clearError()
  }

  function checked(): ProviderSetting | undefined {
    const { setting, problems } = settingFrom(
      fields,
      existing?.setting ?? { keyVariable: key ? undefined : found },
      taken,
    )
    setProblems(problems)
    return setting
  }

  function test(): void {
    const setting = checked()
    if (!setting || testing.busy) return
    setTrial(undefined)
    testing.attempt(async () => {
      const result = await call('provider.test', { name, setting, key })
      const tried = { ...fields, model: result.model ?? '' }
      setTrial({ fields: tried, setting, result })
      setModels(result.models)
      setFields((now) => (now === fields ? tried : now))
    })
  }

  function finish(work: () => Promise<void>, done: string): void {
    saving.attempt(async () => {
      await work()
      showToast(`${providerTitle(name)} is ${done}.`)
      onClose()
    })
  }

  function save(): void {
    const setting = checked()
    if (setting && !saving.busy)
      finish(() => call('provider.save', { name, setting, key }), existing ? 'saved' : 'added')
  }

  /** A key cannot be read back, so losing one takes a second press. */
  function remove(): void {
    const hasSavedKey = existing?.key.source && existing.key.source !== 'environment'
    if (hasSavedKey && !isRemoving) setRemoving(true)
    else finish(() => call('provider.remove', { name }), 'removed')
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (isTestNext) test()
    else save()
  }

  const text = (field: 'name' | 'address' | 'context'): object => ({
    showLabel: true,
    value: fields[field],
    error: problems[field],
    onChange: ({ target }: { target: { value: string } }) => change({ [field]: target.value }),
  })
  const submits = { variant: 'primary', type: 'submit', form } as const
  const footer = (
    <>
      {existing && (
        <Button variant="danger" onClick={remove} onBlur={() => setRemoving(false)}>
          {isRemoving ? 'Remove it and its key' : 'Remove'}
        </Button>
      )}
      <Spacer />
      <Button busy={testing.busy} {...(isTestNext ? submits : { onClick: test })}>
        Test
      </Button>
      <Button busy={saving.busy} {...(isTestNext ? { onClick: save } : submits)}>
        {existing ? 'Save' : 'Add'}
      </Button>
    </>
  )
  const title = existing ? providerTitle(existing.name) : `Add ${preset?.title ?? 'a provider'}`
  const startsAtKey = Boolean(existing ?? preset?.keyVariable)
  const error = testing.error ?? saving.error

  return (
    <Dialog title={title} footer={footer} onClose={onClose}>
      <form id={form} className={styles.form} onSubmit={submit}>
        {!existing && !preset && (
          <div className={styles.pair}>
            <TextField {...text('name')} label="Name" placeholder="my-server" maxLength={60} autoFocus />
            <div className={styles.labelled}>
              <span aria-hidden>API</span>
              <Select label="API" value={fields.api} options={APIS} onChange={(api) => change({ api })} />
            </div>
          </div>
        )}
        <TextField
          {...text('address')}
          label="Address"
          placeholder="http://127.0.0.1:8080/v1"
          mono
          autoFocus={!startsAtKey && Boolean(preset)}
        />
        <KeyField
          value={fields.key}
          status={keyStatus}
          variable={existing?.setting?.keyVariable ?? found}
          isOptional={!preset?.keyVariable && (!existing || isLocalAddress(fields.address))}
          autoFocus={startsAtKey}
          onChange={(typed) => change({ key: typed })}
          onRemove={() => saving.attempt(() => call('provider.removeKey', { name }))}
        />
        <div className={styles.pair}>
          <div className={styles.labelled}>
            <span aria-hidden>Model</span>
            <ModelField value={fields.model} models={models} onChange={(model) => change({ model })} />
          </div>
          <TextField
            {...text('context')}
            label="Context in tokens"
            placeholder="As the server says"
            inputMode="numeric"
          />
        </div>
        {error && <Callout tone="error">{error}</Callout>}
        {trial && <TrialReport provider={{ name, setting: trial.setting }} result={trial.result} />}
        {!trial && !error && (
          <p className={styles.note}>Test lists the models, and sends one of them a short message.</p>
        )}
      </form>
    </Dialog>
  )
}
