import { setTimeout as delay } from 'node:timers/promises'
import type { ProviderSetting } from '../../shared/provider-settings'
import { guessTraits, withContext } from './known-models'
import { ModelError, type Model, type ModelTraits } from './model'

/** A server that hangs must hold up neither a picker nor a turn. A list that comes later still counts from then on. */
const PATIENCE_MS = 2500

/** What is known of one provider's models. */
export class ModelList {
  #listed: ModelTraits[] = []
  #problem: ModelError | undefined
  #fetching: Promise<void> | undefined
  /** Sizes that the service named when a request did not fit. */
  readonly #learned = new Map<string, number>()

  constructor(
    private readonly source: Pick<Model, 'list'>,
    private readonly setting: Pick<ProviderSetting, 'api' | 'contextLimit'>,
  ) {}

  get ids(): string[] {
    return this.#listed.map(({ id }) => id)
  }

  /** Why the list could not be had, the last time that it was asked for. */
  get problem(): ModelError | undefined {
    return this.#problem
  }

  /** Never waits: until the list has been fetched, it goes by the id. */
  traitsOf(id: string): ModelTraits {
    // Ollama lists a model with a tag that it does not ask for.
    const listed = this.#listed.find((traits) => traits.id === id || traits.id === `${id}:latest`)
    const traits = listed ? { ...listed, id } : withContext(guessTraits(this.setting.api, id), this.#soleContext)
    return withContext(traits, this.setting.contextLimit ?? this.#learned.get(id))
  }

  /** llama.cpp serves its one model under any name. */
  get #soleContext(): number | undefined {
    const [sole, ...others] = this.#listed
    return others.length === 0 && sole?.isContextAssumed === false ? sole.contextLimit : undefined
  }

  learnContext(id: string, limit: number): void {
    this.#learned.set(id, limit)
  }

  fetch(): Promise<void> {
    return (this.#fetching ??= this.#fetch().finally(() => (this.#fetching = undefined)))
  }

  async refresh(): Promise<void> {
    const isLate = await Promise.race([this.fetch(), delay(PATIENCE_MS, true, { ref: false })])
    if (isLate) this.#problem = new ModelError('unreachable', 'The list of models is slow to come.')
  }

  async #fetch(): Promise<void> {
    try {
      this.#listed = await this.source.list()
      this.#problem = undefined
      // The server may have been started again with more room.
      for (const { id, isContextAssumed } of this.#listed) if (!isContextAssumed) this.#learned.delete(id)
    } catch (error) {
      // A picker works without a list, and the next prompt shows what is wrong with the key or the endpoint.
      if (!(error instanceof ModelError)) throw error
      this.#problem = error
    }
  }
}
