import { describedAgent } from './agent'
import { describedBash } from './bash'
import { describedBashOutput } from './bash-output'
import { fileTools } from './file-tools'
import { describedKillShell } from './kill-shell'
import { describedSkill } from './skill'
import type { DescribedTool } from './types'

/** Calls of these were once stored without a summary. A new tool need not be listed. */
export const FORMAT_1_TOOLS: DescribedTool[] = [
  ...fileTools,
  describedBash,
  describedBashOutput,
  describedKillShell,
  describedSkill,
  describedAgent,
]
