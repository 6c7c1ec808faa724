import { setTimeout as delay } from 'node:timers/promises'
import type { ModelInfo } from '../../shared/conversation'
import { SUGGESTED_MODELS, traitsFromId } from './known-models'
import { ModelError, type Model, type ModelTraits } from './model'

/** An endpoint that hangs must not leave the picker empty. A list that comes later still counts from then on. */
const PATIENCE_MS = 2500

export interface Catalog {
  /** Never waits: until the list has been fetched, it goes by the id. */
  traitsOf(id: string): ModelTraits
  /** What to offer in a picker, `including` the models in use. */
  choices(including: string[]): Promise<ModelInfo[]>
}

export function createCatalog(model: Model): Catalog {
  let listed: ModelTraits[] = []
  const traitsOf = (id: string): ModelTraits => listed.find((traits) => traits.id === id) ?? traitsFromId(id)

  async function fetchList(): Promise<void> {
    try {
      listed = await model.list()
    } catch (error) {
      // The picker works without a list, and the next prompt shows what is wrong with the key or the endpoint.
      if (!(error instanceof ModelError)) throw error
    }
  }

  return {
    traitsOf,
    async choices(including) {
      await Promise.race([fetchList(), delay(PATIENCE_MS, undefined, { ref: false })])
      const offered = listed.length > 0 ? listed.map(({ id }) => id) : SUGGESTED_MODELS
      return [...new Set([...offered, ...including])]
        .map(traitsOf)
        .map(({ id, name, efforts }) => ({ id, name, efforts }))
    },
  }
}
