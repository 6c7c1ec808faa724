import { extname } from 'node:path'
import type { LanguageServerSetting, Settings } from '../../shared/settings-schema'

export interface ServerSpec extends LanguageServerSetting {
  /** Set for the servers that need no setting. */
  dialect?: 'typescript' | 'pyright'
}

export const TYPESCRIPT_SERVER: ServerSpec = {
  name: 'typescript-language-server',
  command: ['typescript-language-server', '--stdio'],
  dialect: 'typescript',
  languages: {
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'typescriptreact',
    '.js': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.jsx': 'javascriptreact',
  },
}

export const PYRIGHT: ServerSpec = {
  name: 'pyright',
  command: ['pyright-langserver', '--stdio'],
  dialect: 'pyright',
  languages: { '.py': 'python', '.pyi': 'python' },
}

export const languageOf = (spec: ServerSpec, path: string): string | undefined =>
  spec.languages[extname(path)] ?? spec.languages[extname(path).toLowerCase()]

/** A server from the settings wins over a built-in one. */
export const serverFor = (settings: Settings, path: string): ServerSpec | undefined =>
  [...settings.languageServers, TYPESCRIPT_SERVER, PYRIGHT].find((spec) => languageOf(spec, path) !== undefined)
