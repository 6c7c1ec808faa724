import { z } from 'zod'

export const guestSchema = z.lazy(() =>
  z.strictObject({
    command: z.string().min(1).optional().describe("The preset's program if left out, or else the agent's name."),
    args: z.array(z.string()).optional(),
    env: z.record(z.string(), z.string()).optional(),
    writable: z.array(z.string().min(1)).optional().describe('Paths outside the project that it may really write.'),
  }),
)
export type GuestSetting = z.infer<typeof guestSchema>
