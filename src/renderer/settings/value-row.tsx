import { Undo2 } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import schema from '../../../resources/settings.schema.json'
import type { SettingsFile } from '../../shared/settings-schema'
import { modeNamed, REVIEW_MODES } from '../conversation/prompt/review-modes'
import { IconButton, isComposing, messageOf, Select, showError, Switch, TextArea, TextField, useLeaving } from '../ui'
import type { EditedFile } from './settings-store'
import styles from './settings.module.css'

export type ValueKey = Exclude<
  keyof typeof schema.properties,
  | '$schema'
  | 'permissions'
  | 'hooks'
  | 'languageServers'
  | 'checks'
  | 'sandbox'
  | 'provider'
  | 'providers'
  | 'mcpServers'
  | 'agents'
>

const TITLES: Record<ValueKey, string> = {
  theme: 'Theme',
  mode: 'Review mode',
  model: 'Model',
  effort: 'Effort',
  baseUrl: 'Anthropic endpoint',
  editorCommand: 'Editor command',
  shell: 'Shell',
  historyLimitMb: 'History limit',
  draftsLimitMb: 'Draft folders limit',
  commands: 'Commands',
  staleEdits: 'Stale edits',
  trimTrailingWhitespace: 'Trim trailing blanks',
}

const UNSET = 'unset'
const CHOICE_LABELS: Record<string, string> = {
  [UNSET]: 'Default',
  'apply-if-unique': 'Apply if unique',
  ask: 'Ask first',
  contained: 'Run contained',
  xhigh: 'Extra high',
}

const labelOf = (choice: string): string => CHOICE_LABELS[choice] ?? choice.charAt(0).toUpperCase() + choice.slice(1)
const textOf = (value: SettingsFile[ValueKey]): string => [value ?? []].flat().join('\n')

interface Props {
  name: ValueKey
  file: EditedFile
}

/** Saves when the field is left, in whatever way. What is refused stays with the reason, or is told if the field goes. */
function TypedValue({ name, file }: Props): ReactNode {
  const { type } = schema.properties[name]
  const saved = textOf(file.values[name])
  const [typed, setTyped] = useState<string>()
  const [error, setError] = useState<string>()

  /** Of what is typed now, so that leaving in two ways at once saves it once. */
  const saving = useRef<Promise<void>>(undefined)

  async function write(text: string): Promise<void> {
    const number = type === 'number' && Number.isFinite(Number(text)) ? Number(text) : undefined
    const value = type === 'array' ? text.split(/\s*\n\s*/) : (number ?? text)
    if (text !== saved) await file.set([name], text === '' ? null : value)
  }

  async function save(): Promise<void> {
    if (typed === undefined) return
    try {
      await (saving.current ??= write(typed.trim()))
      setTyped((latest) => (latest === typed ? undefined : latest))
      setError(undefined)
    } catch (failure) {
      saving.current = undefined
      setError(messageOf(failure))
    }
  }

  useLeaving(() => {
    if (typed !== undefined) (saving.current ?? write(typed.trim())).catch(showError)
  })

  const common = {
    label: TITLES[name],
    mono: true,
    error,
    value: typed ?? saved,
    placeholder: textOf(file.inherited[name]) || 'Default',
    onChange({ target }: { target: { value: string } }) {
      saving.current = undefined
      setTyped(target.value)
    },
    onBlur: () => void save(),
  }
  if (type === 'array') return <TextArea {...common} rows={3} hint="One argument a line." />
  return <TextField {...common} onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && void save()} />
}

function Control({ name, file }: Props): ReactNode {
  const property = schema.properties[name]
  const stored = file.values[name] ?? file.inherited[name]
  const value = stored === 'batch' ? modeNamed(stored) : stored
  const set = (next: string | boolean): void => void file.set([name], next === UNSET ? null : next).catch(showError)
  if (property.type === 'boolean') return <Switch label={TITLES[name]} checked={value === true} onChange={set} />
  if (!('enum' in property)) return <TypedValue name={name} file={file} />
  const choices = file.inherited[name] === undefined ? [UNSET, ...property.enum] : property.enum
  const options = name === 'mode' ? REVIEW_MODES : choices.map((choice) => ({ value: choice, label: labelOf(choice) }))
  return <Select<string> label={TITLES[name]} value={textOf(value) || UNSET} options={options} onChange={set} />
}

/** A setting with one value. Its words and its control come from the schema. */
export function ValueRow({ name, file }: Props): ReactNode {
  return (
    <div className={styles.row}>
      <div>
        <h3 className={styles.title}>{TITLES[name]}</h3>
        <p className={styles.description}>{schema.properties[name].description}</p>
      </div>
      <div className={styles.control}>
        <Control name={name} file={file} />
      </div>
      <div>
        {file.values[name] !== undefined && (
          <IconButton
            icon={Undo2}
            label={`Reset ${TITLES[name]}`}
            onClick={() => void file.set([name], null).catch(showError)}
          />
        )}
      </div>
    </div>
  )
}
