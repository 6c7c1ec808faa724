import type { Server } from 'node:http'
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js'
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js'
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js'
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js'

/** The library's manager is one for the whole process, so each sandbox takes the proxy from under it. */
export function createProxyServer(options: {
  token: string
  hosts: () => string[]
  onRefused: (host: string, commandId: string | undefined) => void
}): Server {
  const { token, hosts, onRefused } = options
  return createHttpProxyServer({
    proxyAuthToken: token,
    parentProxy: resolveParentProxy(),
    lookupFor: (port) => createResolvedAddressGuard({ allowedDomains: hosts() }).lookupFor(port),
    filter(port, spelled, _socket, commandId) {
      const host = isValidHost(spelled) ? canonicalizeHost(spelled) : undefined
      if (!host) return false
      const isAllowed = hosts().some((pattern) => matchesDomainPatternWithPort(host, port, pattern))
      if (!isAllowed) onRefused(host, commandId)
      return isAllowed
    },
  })
}
