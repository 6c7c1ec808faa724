import type { ProviderState } from '../../shared/provider'
import type { Preset } from '../../shared/provider-presets'
import { addressOf, providerSchema, type ProviderApi, type ProviderSetting } from '../../shared/provider-settings'

/** What is typed into a provider's form. */
export interface ProviderFields {
  name: string
  api: ProviderApi
  address: string
  key: string
  model: string
  context: string
}

export type FieldProblems = Partial<Record<keyof ProviderFields, string>>

export function fieldsOf(
  existing: ProviderState | undefined,
  preset: Preset | undefined,
  taken: string[],
): ProviderFields {
  const setting = existing?.setting
  let name = existing?.name ?? preset?.name ?? ''
  for (let count = 2; !existing && taken.includes(name); count++) name = `${preset?.name}-${count}`
  return {
    name,
    api: setting?.api ?? preset?.api ?? 'openai-chat',
    address: setting ? addressOf(setting) : (preset?.baseUrl ?? ''),
    key: '',
    model: setting?.model ?? '',
    context: String(setting?.contextLimit ?? ''),
  }
}

/** `rest` is what the form does not show, such as the key's variable. `taken` are the names of the other providers. */
export function settingFrom(
  fields: ProviderFields,
  rest: Partial<ProviderSetting>,
  taken: string[],
): { setting?: ProviderSetting; problems: FieldProblems } {
  const [name, context] = [fields.name.trim(), fields.context.replace(/[\s,]/g, '')]
  const { data, error } = providerSchema.safeParse({
    ...rest,
    api: fields.api,
    // People paste the address of a request, or of the list.
    baseUrl: fields.address.trim().replace(/\/(chat\/completions|responses|messages|models)\/?$/, ''),
    model: fields.model.trim() || undefined,
    contextLimit: context ? Number(context) : undefined,
  })
  const isWrong = (key: keyof ProviderSetting): boolean => error?.issues.some(({ path }) => path[0] === key) ?? false
  const problems: FieldProblems = {
    ...(!name && { name: 'Give it a name.' }),
    ...(taken.includes(name) && { name: 'Another provider has that name.' }),
    ...(isWrong('baseUrl') && {
      address: 'Give an address such as http://127.0.0.1:8080/v1, with no password or query.',
    }),
    ...(isWrong('contextLimit') && { context: 'Give a whole number.' }),
  }
  return { setting: problems.name ? undefined : data, problems }
}
