import { registerCustomTheme } from '@pierre/diffs'

/** Light and dark. Each passes WCAG AA on the plain, added and removed backgrounds, changed words included. */
const COLOURS = {
  text: ['#22201c', '#e9e5dc'],
  quiet: ['#5b564c', '#b8b2a5'],
  keyword: ['#852f8c', '#dcb0ee'],
  name: ['#27479a', '#a8c0f8'],
  constant: ['#854200', '#efc088'],
  string: ['#095f5e', '#8fd6cc'],
  background: ['#ffffff', '#201f1c'],
  selection: ['#cfd9f1', '#32416b'],
  currentLine: ['#f5f3ee', '#2a2925'],
} as const

const SCOPES: [keyof typeof COLOURS, string[]][] = [
  ['text', ['meta.template.expression', 'meta.embedded']],
  ['quiet', ['comment', 'keyword.operator', 'markup.quote']],
  ['keyword', ['keyword', 'storage', 'keyword.operator.expression', 'keyword.operator.new', 'variable.language']],
  ['keyword', ['entity.name.tag', 'markup.deleted']],
  ['name', ['entity.name.function', 'support.function', 'support.type.property-name', 'entity.other.attribute-name']],
  ['name', ['entity.name.section', 'markup.heading', 'markup.underline.link']],
  ['constant', ['constant', 'support.constant', 'support.type', 'support.class', 'entity.name.type']],
  ['string', ['string', 'markup.inline.raw', 'markup.inserted']],
]

export const THEMES = { light: 'stet-light', dark: 'stet-dark' }

for (const [index, type] of (['light', 'dark'] as const).entries()) {
  const colour = (name: keyof typeof COLOURS): string => COLOURS[name][index as 0 | 1]
  registerCustomTheme(THEMES[type], () =>
    Promise.resolve({
      name: THEMES[type],
      type,
      colors: {
        'editor.foreground': colour('text'),
        'editor.background': colour('background'),
        'editor.selectionBackground': colour('selection'),
        'editor.lineHighlightBackground': colour('currentLine'),
      },
      tokenColors: SCOPES.map(([name, scope]) => ({ scope, settings: { foreground: colour(name) } })),
    }),
  )
}
