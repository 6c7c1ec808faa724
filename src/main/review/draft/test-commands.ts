const TESTING =
  /\b(tests?|check|lint|eslint|build|typecheck|tsc|vitest|jest|mocha|pytest|unittest|tox|mypy|pyright|ruff|clippy|make|ctest|rspec|phpunit)\b/
/** Words that only lead to the program or the script that does the work. */
const LAUNCHER =
  /^(npm|npx|pnpm|yarn|bun|deno|node|python[\d.]*|uv|poetry|hatch|bash|sh|cargo|go|dotnet|mvn|gradlew?|bundle|rake|mix|swift|cmake|just|run|exec|env|time|timeout|-m|\d+[sm]?)$/

function isTesting(words: string[]): boolean {
  // This one is the shell's own.
  if (words[0] === 'test') return false
  let followsFlag = false
  for (const word of words) {
    if (/^\w+=/.test(word) || LAUNCHER.test(word.slice(word.lastIndexOf('/') + 1))) continue
    if (TESTING.test(word.replaceAll('_', ' '))) return true
    if (!followsFlag && !word.startsWith('-')) return false
    followsFlag = word.startsWith('-')
  }
  return false
}

/** Simple commands, with what separates them at the odd places. The `&` of `2>&1` separates nothing. */
const piecesOf = (command: string): string[] => command.split(/(&&|\|\||\|&?|(?<![<>])&(?!>)|[;\n()])/)

const isTestPiece = (piece: string): boolean => isTesting(piece.trim().split(/\s+/))

/** It runs tests, a linter or a build. What it runs decides, since `tests` is as often a folder that it is given. */
export const looksLikeATest = (command: string): boolean => piecesOf(command).some(isTestPiece)

/** Or `npm test | tail` would pass whenever `tail` does. */
export const withFailingPipes = (command: string): string => `set -o pipefail; ${command}`

/** It can exit 0 after its tests have failed, as `npm test || true` does. */
export function hidesTestStatus(command: string, { pipesFail }: { pipesFail: boolean }): boolean {
  const startsShell = /sh\s+-\w*c\b/.test(command)
  const line = startsShell ? command : command.replace(/'[^']*'|"[^"]*"|\\\n/g, '')
  const pieces = piecesOf(line.replace(/[;\s]+$/, ''))
  const hiding = pipesFail && !startsShell ? /^(\|\||[&;\n])$/ : /^(\|.?|[&;\n])$/
  const first = pieces.findIndex(isTestPiece)
  return first >= 0 && pieces.slice(first).some((piece) => hiding.test(piece))
}
