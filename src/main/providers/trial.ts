import type { TrialResult } from '../../shared/provider'
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults'
import { traitsFromId } from './known-models'
import { ModelError, type ModelRequest, type ModelTraits } from './model'
import { infoOf, type ServedProvider } from './provider'

/** A local server may have to load the model first. */
const PATIENCE_MS = 120_000

/** It offers a tool, since a model that takes none is of no use to Stet. */
const GREETING: Omit<ModelRequest, 'model'> = {
  effort: 'low',
  system: 'This is a test of the connection.',
  tools: [{ name: 'Wait', description: 'Do not call this.', input_schema: { type: 'object', properties: {} } }],
  messages: [{ role: 'user', content: [{ type: 'text', text: 'Answer with the word OK.' }] }],
}

/** Made for something else than everyday work, and priced to match. */
const SPECIAL = /^(gpt|o\d).*-(pro|search|deep-research)\b/

/** Stet's usual model under any spelling, else one that a local server has loaded, else the newest. */
function likeliestOf(models: ModelTraits[]): string | undefined {
  const usual = traitsFromId(DEFAULT_SETTINGS.model).name
  const ordinary = models.filter(({ id }) => !SPECIAL.test(id))
  const isUsual = ({ id }: ModelTraits): boolean => traitsFromId(id).name === usual
  return (models.findLast(isUsual) ?? ordinary.find((model) => !model.isContextAssumed) ?? ordinary[0] ?? models[0])?.id
}

/** Lists the models and has one of them answer, since a list may need no key. */
export async function tryProvider(provider: ServedProvider, wanted: string | undefined): Promise<TrialResult> {
  const { list } = provider
  await list.fetch()
  const model = wanted ?? likeliestOf(list.ids.map((id) => list.traitsOf(id)))
  const result = (problem?: string): TrialResult => ({
    models: [...new Set([...list.ids, ...(model ? [model] : [])])].map((id) => infoOf(list.traitsOf(id))),
    model,
    problem,
  })
  if (!model) return result(list.problem?.message ?? 'The server lists no models. Check the address, or name a model.')

  const signal = AbortSignal.timeout(PATIENCE_MS)
  try {
    await provider.reply({ ...GREETING, model: list.traitsOf(model) }, { signal, onProgress: () => undefined })
    return result()
  } catch (error) {
    if (signal.aborted) return result(`${model} did not answer within two minutes.`)
    if (error instanceof ModelError) return result(error.message)
    throw error
  }
}
