/** What the environment gives to get into the model's API. No child process may inherit it. */
export interface Credentials {
  key?: string
  /** For a gateway that takes a bearer token. */
  token?: string
  /** Lines of `Name: value`. */
  headers?: string
  /** Where other providers' key variables are looked up, beside the process's own environment. */
  variables?: Record<string, string | undefined>
}

/** Takes them out of `env`. */
export function takeCredentials(env = process.env): Credentials {
  function take(name: string): string | undefined {
    const value = env[name]?.trim()
    delete env[name]
    return value || undefined
  }
  return {
    key: take('ANTHROPIC_API_KEY'),
    token: take('ANTHROPIC_AUTH_TOKEN'),
    headers: take('ANTHROPIC_CUSTOM_HEADERS'),
  }
}
