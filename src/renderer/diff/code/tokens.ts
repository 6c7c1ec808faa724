import type { ThemedFileResult } from '@pierre/diffs'
import { highlighters, languageNamed } from './setup'

export interface Token {
  text: string
  color?: string
}

type Node = ThemedFileResult['code'][number]

function flatten(node: Node, color?: string): Token[] {
  if (node.type !== 'element') return node.value === '\n' ? [] : [{ text: node.value, color }]
  const [light, dark] = ['light', 'dark'].map(
    (theme) => new RegExp(`token-${theme}:(#\\w+)`).exec(String(node.properties.style))?.[1],
  )
  const own = light && dark && `light-dark(${light}, ${dark})`
  return node.children.flatMap((child) => flatten(child, own ?? color))
}

/** None for a language that is not known. */
export async function tokensOf(code: string, language: string): Promise<Token[]> {
  const file = { name: 'code', contents: code, lang: languageNamed(language), cacheKey: `${language}\n${code}` }
  await highlighters.primeFileHighlightCache(file)
  const lines = highlighters.getFileResultCache(file)?.result.code ?? []
  return lines.flatMap((line, index) => [...(index > 0 ? [{ text: '\n' }] : []), ...flatten(line)])
}
