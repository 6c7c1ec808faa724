import type { Agent } from '../agent/loop/agent'

/** For the agent whose draft it is: it hears of the draft's new errors with its notices, and before it ends. */
export function hearingOfErrors(agent: Agent): Agent {
  const { errors } = agent.context.folder
  if (!errors) return agent
  return {
    ...agent,
    hasUntoldErrors: () => errors.waitForUntold(agent.context.signal),
    async untoldNotices() {
      const notices = await agent.untoldNotices()
      const found = errors.untold()
      return {
        ...notices,
        texts: [...notices.texts, ...found.texts],
        markTold() {
          notices.markTold()
          found.markTold()
        },
      }
    },
  }
}
