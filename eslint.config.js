import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

/** Top to bottom. A folder of src/main imports only from the rows below its own. */
const LAYERS = [
  ['hosts'],
  ['conversation'],
  ['guests'],
  ['agent'],
  ['tools', 'providers'],
  ['review', 'changes', 'mcp'],
  ['drafts', 'permissions'],
  ['sandbox', 'diagnostics', 'terminal', 'git'],
  ['workspace'],
  ['history'],
  ['store', 'settings', 'text', 'network'],
  ['support'],
]

const outOf = (folders, message) => ({ regex: `^(\\.\\./)+(${folders.join('|')})(/|$)`, message })
const noElectron = { regex: '^electron($|/)', message: 'Only the desktop host and the preload script use Electron.' }
const noNode = { regex: '^node:', message: 'This code also runs where there is no Node.' }
const noRenderer = outOf(['renderer', 'preload'], 'The core knows the window only through src/shared.')
const restrict = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } })

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const notBelow = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder)
    const upward = notBelow.length > 0 ? [outOf(notBelow, `${folder} imports only from the layers below it.`)] : []
    return restrict([`src/main/${folder}/**`], noElectron, noRenderer, ...upward)
  }),
)

export default defineConfig(
  globalIgnores(['out', 'dist', 'test-results', 'playwright-report']),
  js.configs.recommended,
  typescript.configs.recommended,
  { ignores: ['src/**'], languageOptions: { globals: globals.node } },
  { files: ['bin/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      '@typescript-eslint/no-empty-function': 'error',
      // Interfaces here are plain objects of functions, none of which uses `this`.
      '@typescript-eslint/unbound-method': 'off',
      eqeqeq: 'error',
    },
  },
  { files: ['src/renderer/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  layerRules,
  restrict(['src/main/hosts/desktop/**'], noRenderer),
  restrict(['src/shared/**'], noElectron, noNode, outOf(['main', 'renderer', 'preload'], 'The contract stands alone.')),
  restrict(['src/preload/**'], noNode, outOf(['main', 'renderer'], 'The preload script knows only the contract.')),
  restrict(['src/renderer/**'], noElectron, noNode, outOf(['main', 'preload'], 'Reach the core through the contract.')),
)
