import { z } from 'zod'
import { guestSchema } from './guest-settings'
import { mcpServerSchema } from './mcp-settings'
import { providerSchema } from './provider-settings'

export const reviewModeSchema = z.enum(['review', 'draft', 'acceptEdits'])
export type ReviewMode = z.infer<typeof reviewModeSchema>

export const effortSchema = z.enum(['low', 'medium', 'high', 'xhigh', 'max'])
export type Effort = z.infer<typeof effortSchema>

/** Any text, so that one rule which cannot match, and is pointed out, does not make the whole file invalid. */
const ruleSchema = z.string().describe('Such as Bash, Bash(npm test *) or Edit(src/**).')

const hookSchema = z.strictObject({
  command: z.string().min(1).describe('A shell command. $STET_FILE holds the path of the file.'),
  files: z.string().min(1).optional().describe('A glob. Without it the hook runs for every file.'),
  timeoutSeconds: z.number().positive().max(600).optional().describe('30 unless given.'),
})
export type Hook = z.infer<typeof hookSchema>

const languageServerSchema = z.strictObject({
  name: z.string().min(1),
  command: z.array(z.string().min(1)).min(1).describe('The program and its arguments.'),
  languages: z
    .record(z.string().startsWith('.'), z.string().min(1))
    .describe('File endings and their language ids, such as { ".rs": "rust" }.'),
})
export type LanguageServerSetting = z.infer<typeof languageServerSchema>

const hostSchema = z
  .string()
  .regex(
    /^((\*\.[\w-]+\.)?[\w-]+(\.[\w-]+)*|\[[\da-fA-F:.]+\])(:\d{1,5})?$/,
    'expected a host such as example.com, *.example.com or example.com:443',
  )

const outsidePathSchema = z
  .string()
  .regex(/^(~?\/|[A-Za-z]:[\\/])/, 'expected an absolute path, or one that starts with ~/')

export const baseUrlSchema = z.url({ protocol: /^https?$/ })

/** One `settings.json`. Every key is optional. It is large, and so is built only once there is a file to check. */
export const settingsFileSchema = z.lazy(() =>
  z
    .strictObject({
      $schema: z.string().describe('Where an editor finds this schema.'),
      model: z.string().min(1).describe('The model that new conversations use, of the default provider.'),
      effort: effortSchema.describe('How hard the model thinks. Unset leaves it to the model.'),
      baseUrl: baseUrlSchema.describe('Where Anthropic is reached. ANTHROPIC_BASE_URL wins over it.'),
      // "batch" is the old name of "draft".
      mode: z.enum([...reviewModeSchema.options, 'batch']).describe('How edits are reviewed in a new conversation.'),
      theme: z.enum(['system', 'light', 'dark']).describe('The colours of the window.'),
      editorCommand: z
        .array(z.string().min(1))
        .min(1)
        .describe('What "Open in editor" runs. {file} and {line} are filled in.'),
      shell: z.string().min(1).describe('The program that a new terminal runs. Unset, it is your login shell.'),
      historyLimitMb: z.number().positive().describe("The most that one project's history may take, in megabytes."),
      draftsLimitMb: z
        .number()
        .nonnegative()
        .describe("Past this many megabytes, a project's idle draft folders are deleted. No draft is lost by that."),
      staleEdits: z
        .enum(['refuse', 'apply-if-unique'])
        .describe('What happens to an edit of a file that changed after the agent read it.'),
      trimTrailingWhitespace: z.boolean().describe('Trim blanks from the ends of lines that an edit changes.'),
      permissions: z
        .strictObject({
          allow: z.array(ruleSchema).describe('What the agent may do without asking.'),
          deny: z.array(ruleSchema).describe('What the agent may never do. Deny wins over allow.'),
        })
        .partial(),
      hooks: z
        .strictObject({
          beforeWrite: z.array(hookSchema).describe('Run before an edit is offered. A failure refuses it.'),
          afterWrite: z.array(hookSchema).describe('Run after an edit is written, such as a formatter.'),
        })
        .partial(),
      commands: z
        .enum(['ask', 'contained'])
        .describe('Outside a draft, a command that no rule allows asks first, or runs in the sandbox.'),
      checks: z.array(z.string().min(1)).describe('Commands that run on a draft when a turn ends, such as npm test.'),
      sandbox: z
        .strictObject({
          hosts: z.array(hostSchema).describe('Hosts that a contained command may reach.'),
          read: z.array(outsidePathSchema).describe('Paths that it may read, though they are closed by default.'),
          write: z.array(outsidePathSchema).describe('Paths outside the project that it may really write.'),
        })
        .partial(),
      languageServers: z.array(languageServerSchema).describe('Servers that check a proposed edit.'),
      provider: z.string().min(1).describe('The provider that new conversations use. Unset, it is Anthropic.'),
      providers: z.record(z.string().min(1), providerSchema).describe('Services that offer models, by name.'),
      mcpServers: z.record(z.string().min(1), mcpServerSchema).describe('MCP servers, by name.'),
      agents: z
        .record(z.string().min(1), guestSchema)
        .describe('Agents that speak the Agent Client Protocol, by name.'),
    })
    .partial(),
)
export type SettingsFile = z.infer<typeof settingsFileSchema>

/** The settings that have a value even when no file sets them. */
export type DefaultSettings = Required<
  Pick<
    SettingsFile,
    | 'model'
    | 'mode'
    | 'theme'
    | 'editorCommand'
    | 'historyLimitMb'
    | 'draftsLimitMb'
    | 'staleEdits'
    | 'trimTrailingWhitespace'
  >
>

/** What is in force: the defaults, then the person's file, then what counts of the project's. */
export type Settings = Omit<DefaultSettings, 'mode'> &
  Required<Pick<SettingsFile, 'languageServers' | 'checks'>> &
  Pick<
    SettingsFile,
    'effort' | 'baseUrl' | 'shell' | 'commands' | 'provider' | 'providers' | 'mcpServers' | 'agents'
  > & {
    mode: ReviewMode
    permissions: { allow: string[]; deny: string[] }
    hooks: { beforeWrite: Hook[]; afterWrite: Hook[] }
    sandbox: { hosts: string[]; read: string[]; write: string[] }
  }
