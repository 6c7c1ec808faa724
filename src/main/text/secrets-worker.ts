import { lintSource } from '@secretlint/core'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import { serveThread } from '../support/threads'

const RULE_PREFIX = '@secretlint/secretlint-rule-'

// A comment in the scanned text must not be able to switch the scan off.
const scanners = rules.filter((rule) => rule.meta.id !== `${RULE_PREFIX}filter-comments`)

const config = {
  rules: scanners.map((rule) => ({
    id: rule.meta.id,
    rule,
    ...(rule.meta.id === `${RULE_PREFIX}aws` && {
      options: { enableIDScanRule: true },
      allowMessageIds: ['AWSAccountID'],
    }),
  })),
}

const jobs = {
  async scan(filePath: string, content: string): Promise<{ kind: string; line: number }[]> {
    const ext = /\.[^./]*$/.exec(filePath)?.[0]
    const { messages } = await lintSource({
      source: { filePath, content, ext, contentType: 'text' },
      options: { config, maskSecrets: true, noPhysicFilePath: true },
    })
    return messages.map(({ ruleId, loc }) => ({ kind: ruleId.replace(RULE_PREFIX, ''), line: loc.start.line }))
  },
}
export type SecretJobs = typeof jobs

serveThread(jobs)
