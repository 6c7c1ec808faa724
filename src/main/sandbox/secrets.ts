import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { realPathOf } from './paths'

const IN_HOME = [
  ...['.ssh', '.gnupg', '.password-store', '.pki', '.netrc', '.git-credentials', '.git-credential-cache'],
  ...['.aws', '.azure', '.kube', '.docker', '.oci', '.s3cfg', '.vault-token', '.terraformrc'],
  ...['.terraform.d/credentials.tfrc.json', '.pgpass', '.my.cnf', '.Xauthority'],
  ...['.npmrc', '.yarnrc.yml', '.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml'],
  ...['.m2/settings.xml', '.m2/settings-security.xml', '.gradle/gradle.properties', '.composer/auth.json'],
  ...['.cache/huggingface/token', '.cache/huggingface/stored_tokens', '.cache/git/credential'],
  ...['.claude/.credentials.json', '.claude.json', '.codex/auth.json', '.gemini/oauth_creds.json'],
  ...['.local/share/opencode/auth.json', '.local/share/opencode/mcp-auth.json'],
  ...['.bash_history', '.zsh_history', '.local/share/fish/fish_history'],
  ...['.local/share/keyrings', '.local/share/kwalletd', '.mozilla', '.thunderbird'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Safari'],
  ...['Google/Chrome', 'Firefox', 'BraveSoftware', 'Microsoft Edge'].map((app) => `Library/Application Support/${app}`),
]

const IN_CONFIG = [
  ...['gh', 'hub', 'glab-cli', 'git/credentials', 'github-copilot', 'gcloud', 'doctl', 'op', 'rclone', 'sops'],
  ...['containers/auth.json', 'pypoetry/auth.toml', 'google-chrome', 'chromium', 'BraveSoftware', 'microsoft-edge'],
]

const configFolders = (): string[] => [
  ...new Set([join(homedir(), '.config'), process.env.XDG_CONFIG_HOME || join(homedir(), '.config')]),
]

/** Where programs usually keep keys, tokens and passwords. */
export function credentialStores(): string[] {
  return [
    ...IN_HOME.map((path) => join(homedir(), path)),
    ...configFolders().flatMap((folder) => IN_CONFIG.map((path) => join(folder, path))),
  ]
}

/** The stores that lie directly in a program's own folders, by real paths. A folder that all programs share opens none. */
export function storesIn(folders: string[]): string[] {
  const shared = [homedir(), join(homedir(), '.local/share'), join(homedir(), 'Library'), ...configFolders()]
  const own = folders.filter((folder) => !shared.some((each) => realPathOf(each) === folder))
  return credentialStores()
    .flatMap((path) => realPathOf(path) ?? [])
    .filter((path) => own.includes(dirname(path)))
}

const SECRET_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(_|$)|(^|_)(AUTH|PASS|PAT|DSN|COOKIE|JWT|WEBHOOK)(_|$)|_PWD$|_HEADERS$|^OP_SESSION|^BW_SESSION$/i
/** Git refuses to run with part of this set, and its values may hold a token. */
const GIT_CONFIG = /^GIT_CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)$/
const SECRET_VALUE = /:\/\/[^/\s:@]*:[^/\s@]+@|PRIVATE KEY-----/
/** They name sockets that cannot be reached, and programs do better without them. */
const OUTSIDE = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|DBUS_\w+|TMUX|GPG_AGENT_INFO|(GIT|SSH)_ASKPASS)$/

export function withoutSecrets(env: NodeJS.ProcessEnv, named: string[] = []): NodeJS.ProcessEnv {
  const isKept = ([name, value = '']: [string, string | undefined]): boolean =>
    !named.includes(name) &&
    ![SECRET_NAME, GIT_CONFIG, OUTSIDE].some((pattern) => pattern.test(name)) &&
    !SECRET_VALUE.test(value)
  return Object.fromEntries(Object.entries(env).filter(isKept))
}
