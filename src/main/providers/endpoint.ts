import type { ProviderApi } from '../../shared/provider-settings'
import type { Fetch } from '../network/fetch'
import { ModelError } from './model'

/** A provider from the settings, with its key. */
export interface Endpoint {
  name: string
  api: ProviderApi
  /** With no slash at its end. */
  baseUrl: string
  key?: string
  headers?: Record<string, string>
}

const UNSENDABLE = /[^\x20-\x7e]/

/** It is checked here, because the error that fetch would give quotes it. */
export function assertSendable(key = ''): void {
  if (UNSENDABLE.test(key))
    throw new ModelError('key', 'The API key holds a character that no key has. Enter it again.')
}

/** Adds the key and the headers, so that no library sees a key or looks for one of its own. */
export function fetchAt({ api, key, headers: own = {} }: Endpoint, fetch: Fetch): Fetch {
  assertSendable(key)
  const [name, value] = api === 'gemini' ? ['x-goog-api-key', key] : ['authorization', key && `Bearer ${key}`]
  return (url, init) => {
    const headers = new Headers(init?.headers)
    if (value) headers.set(name, value)
    else headers.delete(name)
    for (const [header, text] of Object.entries(own)) headers.set(header, text)
    // A redirect would take the conversation to another host.
    return fetch(url, { ...init, headers, redirect: 'manual' })
  }
}
