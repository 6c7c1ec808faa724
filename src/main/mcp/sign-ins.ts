import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client'
import { writePrivately } from '../settings/home'
import { UserError } from '../support/errors'
import { hashSync } from '../support/hash'
import { removeOwn } from '../support/held-files'
import { readOptional } from '../support/read-optional'
import type { ServerLog } from './server-log'

/** With all that it takes to renew the tokens, so that they go only to the service that gave them. */
export interface SignIn {
  tokens: OAuthTokens
  client: OAuthClientInformationMixed
  authorizationServerUrl: string
  metadata?: AuthorizationServerMetadata
  resource?: string
}

/** What a server said when it asked for a sign-in. */
export interface Challenge {
  resourceMetadataUrl?: URL
  scope?: string
}

export class SignInNeeded extends UserError {
  constructor(readonly challenge: Challenge = {}) {
    super('It needs you to sign in, under Settings, MCP servers.')
  }
}

export interface StoredSignIn {
  /** Read afresh each time, since other processes share it. */
  read(): SignIn | undefined
  write(signIn: SignIn): void
  remove(): void
}

/** It belongs to the address and not to the server's name, so that it cannot be sent to another. */
export function openSignIn(home: string, url: string, log: ServerLog): StoredSignIn {
  const folder = join(home, 'mcp-sign-ins')
  const path = join(folder, `${hashSync(url)}.json`)

  function keptSecret(signIn: SignIn): SignIn {
    const { tokens, client } = signIn
    for (const secret of [tokens.access_token, tokens.refresh_token, client.client_secret])
      if (secret) log.keepSecret(secret, '[token]')
    return signIn
  }

  return {
    read() {
      const bytes = readOptional(path)
      try {
        return bytes && keptSecret(JSON.parse(bytes.toString()) as SignIn)
      } catch {
        // The error would quote the file.
        log.add('The stored sign-in is damaged, and was removed.')
        removeOwn(path)
        return undefined
      }
    },
    write(signIn) {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      writePrivately(path, JSON.stringify(keptSecret(signIn)))
    },
    remove: () => removeOwn(path),
  }
}
