import { z } from 'zod'

const timeout = z.number().positive().max(86_400_000).describe('How long a call may be silent, in milliseconds.')

export const stdioServerSchema = z.lazy(() =>
  z.strictObject({
    type: z.literal('stdio').optional(),
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    env: z.record(z.string(), z.string()).optional(),
    timeout: timeout.optional(),
  }),
)

export const oauthSchema = z.lazy(() =>
  z
    .strictObject({
      clientId: z.string().min(1).describe('For a service where Stet cannot register itself.'),
      callbackPort: z.int().min(1).max(65_535).describe('The port that the browser comes back to.'),
      scopes: z.union([z.string(), z.array(z.string())]),
    })
    .partial(),
)

export const httpServerSchema = z.lazy(() =>
  z.strictObject({
    type: z.enum(['http', 'streamable-http', 'sse']),
    url: z.string().min(1),
    headers: z.record(z.string(), z.string()).optional(),
    oauth: oauthSchema.optional(),
    timeout: timeout.optional(),
  }),
)

export const mcpServerSchema = z.lazy(() =>
  z.discriminatedUnion('type', [stdioServerSchema.unwrap(), httpServerSchema.unwrap()]),
)
export type McpServerSetting = z.infer<typeof mcpServerSchema>

/** A project's `.mcp.json`. Other programs read it too, so what Stet cannot use of it is only left out. */
export interface McpFileView {
  path: string
  servers: Record<string, McpServerSetting>
  problems: string[]
}
