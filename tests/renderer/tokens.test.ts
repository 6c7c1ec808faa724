import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

const css = readFileSync(new URL('../../src/renderer/styles/tokens.css', import.meta.url), 'utf8')

const SURFACES = ['bg', 'bg-subtle', 'bg-raised', 'bg-inset']
const TINTED = ['accent', 'added', 'removed', 'waiting', 'danger'].map((name) => `${name}-bg`)
const TEXTS = ['text', 'text-muted', 'text-faint', 'accent-text', 'added', 'removed', 'waiting', 'danger']
const PAIRS = [
  ...TEXTS.flatMap((text) => [...SURFACES, ...TINTED].map((background) => [text, background])),
  ['on-accent', 'accent'],
  ['on-accent', 'accent-hover'],
]

function luminance(hex: string) {
  const [red, green, blue] = hex
    .match(/../g)!
    .map((pair) => parseInt(pair, 16) / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue
}

test.each(['light', 'dark'])('text passes WCAG AA on every background in %s', (theme) => {
  const [block] = css.split(`[data-theme='${theme}']`)[1].split('}')
  const contrastOf = (pair: string[]) => {
    const levels = pair.map((name) => luminance(new RegExp(`--${name}: #(\\w{6})`).exec(block)![1]) + 0.05)
    return Math.max(...levels) / Math.min(...levels)
  }
  expect(PAIRS.filter((pair) => contrastOf(pair) < 4.5)).toEqual([])
})
