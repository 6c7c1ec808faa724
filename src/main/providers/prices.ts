import type { Price, TokenCounts } from './model'

const priced = (input: number, output: number, cacheRead: number): Price => ({
  inputTokens: input,
  outputTokens: output,
  cacheReadTokens: cacheRead,
  cacheWriteTokens: input * 1.25,
})

/** Anthropic's list prices of December 2026. Its API does not give them. */
const LIST_PRICES: [RegExp, Price][] = [
  [/^claude-opus-5-[56]$/, priced(4, 20, 0.2)],
  [/^claude-opus-(5|4-[5-8])$/, priced(5, 25, 0.5)],
  [/^claude-sonnet-5-[56]$/, priced(2, 10, 0.1)],
  [/^claude-sonnet-5$/, priced(2, 10, 0.2)],
  [/^claude-sonnet-4-6$/, priced(3, 15, 0.3)],
  [/^claude-haiku-4-5$/, priced(1, 5, 0.1)],
  [/^claude-fable-5-1$/, priced(10, 50, 0.25)],
]

export const listPriceOf = (id: string): Price | undefined =>
  LIST_PRICES.find(([ids]) => ids.test(id.replace(/-\d{8}$/, '')))?.[1]

export const TOKEN_KINDS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const

export const dollarsOf = (tokens: TokenCounts, price: Price): number =>
  TOKEN_KINDS.reduce((sum, kind) => sum + tokens[kind] * price[kind], 0) / 1_000_000
