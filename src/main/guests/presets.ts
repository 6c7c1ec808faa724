import { homedir } from 'node:os'
import { join } from 'node:path'

export interface Preset {
  title: string
  /** The program that speaks the protocol. */
  command: string
  args: string[]
  /** The program that people run in a terminal. */
  terminalCommand: string
  /** For one with no mode that asks: the variables that make it ask before a command, or a tool of these MCP servers. */
  askingEnv?: (servers: string[]) => Record<string, string>
  /** It gives a command as its call's title, word for word, and in no other way. */
  titlesAreCommands?: boolean
  /** Its own keys, which it is given where the environment has them. */
  keyVariables: string[]
  writable: string[]
  /** The mode that a conversation starts in: one in which it asks before a command, so that Stet's rules apply. */
  mode?: string
  install: string
  signIn: string
}

const placeOf = (variable: string, usual: string): string => process.env[variable] || join(homedir(), usual)

/** Their folders follow the environment, which may change once the login shell has been read. */
export function presets(): Record<string, Preset> {
  const claudeFolder = process.env.CLAUDE_CONFIG_DIR
  return {
    'claude-code': {
      title: 'Claude Code',
      command: 'claude-agent-acp',
      args: [],
      terminalCommand: 'claude',
      keyVariables: ['CLAUDE_CODE_OAUTH_TOKEN'],
      writable: [
        ...(claudeFolder ? [claudeFolder] : [join(homedir(), '.claude'), join(homedir(), '.claude.json')]),
        ...(process.platform === 'darwin' ? [join(homedir(), 'Library/Keychains')] : []),
      ],
      mode: 'default',
      install: 'npm install -g @agentclientprotocol/claude-agent-acp',
      signIn: 'claude-agent-acp --cli auth login',
    },
    codex: {
      title: 'Codex',
      command: 'codex-acp',
      args: [],
      terminalCommand: 'codex',
      keyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
      writable: [placeOf('CODEX_HOME', '.codex')],
      mode: 'read-only',
      install: 'npm install -g @agentclientprotocol/codex-acp @openai/codex',
      signIn: 'codex login',
    },
    gemini: {
      title: 'Gemini CLI',
      command: 'gemini',
      args: ['--acp'],
      terminalCommand: 'gemini',
      titlesAreCommands: true,
      keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
      writable: [join(placeOf('GEMINI_CLI_HOME', ''), '.gemini')],
      install: 'npm install -g @google/gemini-cli',
      signIn: 'gemini',
    },
    opencode: {
      title: 'opencode',
      command: 'opencode',
      args: ['acp'],
      terminalCommand: 'opencode',
      askingEnv: (servers) => {
        const tools = ['bash', ...servers.map((server) => `${server}_*`)]
        return { OPENCODE_PERMISSION: JSON.stringify(Object.fromEntries(tools.map((tool) => [tool, 'ask']))) }
      },
      keyVariables: ['OPENCODE_API_KEY'],
      writable: [
        placeOf('XDG_DATA_HOME', '.local/share'),
        placeOf('XDG_STATE_HOME', '.local/state'),
        placeOf('XDG_CONFIG_HOME', '.config'),
        placeOf('XDG_CACHE_HOME', '.cache'),
      ].map((folder) => join(folder, 'opencode')),
      install: 'npm install -g opencode-ai',
      signIn: 'opencode auth login',
    },
  }
}
