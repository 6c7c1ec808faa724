import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { net, protocol, session } from 'electron'
import { installation } from '../installation'

const SCHEME = 'stet'
const PAGE_FILE = /^\/(index\.html|assets\/[\w-][\w.-]*)$/
const GRANTED_PERMISSIONS = new Set(['notifications', 'clipboard-read', 'clipboard-sanitized-write'])

export const PAGE_URL = `${SCHEME}://app/index.html`

/** Must run before the app is ready. A scheme of its own gives the page an origin with no reach into other files. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ])
}

export function servePages(): void {
  protocol.handle(SCHEME, (request) => {
    const { pathname } = new URL(request.url)
    if (!PAGE_FILE.test(pathname)) return new Response(null, { status: 404 })
    return net.fetch(pathToFileURL(join(installation.renderer, pathname)).href)
  })
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(GRANTED_PERMISSIONS.has(permission)))
  defaultSession.setPermissionCheckHandler((_page, permission) => GRANTED_PERMISSIONS.has(permission))
  // On Linux and Windows the spell checker would download dictionaries from a third party.
  if (process.platform !== 'darwin') defaultSession.setSpellCheckerLanguages([])
}
