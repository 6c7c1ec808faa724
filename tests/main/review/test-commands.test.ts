import { expect, test } from 'vitest'
import { hidesTestStatus, looksLikeATest } from '../../../src/main/review/draft/test-commands'

test.each([
  'npm test',
  'npm run test:unit -w scope',
  'pnpm --filter web test',
  'cd web && CI=1 npx vitest run 2>&1 | tail',
  'node --test',
  '.venv/bin/python -m pytest -q',
  'timeout 60 python3 tests/run_all.py',
  'bash run_tests.sh',
  './gradlew check',
  'cargo test --offline',
  'make -j4',
])('%s speaks for a draft', (command) => expect(looksLikeATest(command)).toBe(true))

test.each([
  '.venv/bin/python -m black tests',
  'npx prettier --write test',
  'cargo fmt',
  'npm install vitest',
  "sed -i 's/a/b/' $(git grep -l a lib tests) && git mv test.js check.js",
  'test -f a.txt',
  'cat tests/a.py | head',
])('%s does not', (command) => expect(looksLikeATest(command)).toBe(false))

test.each([
  ['cd web; npm test 2>&1 | tail -8', false],
  ['(npm run lint && npm test) &> log;\n', false],
  ['pytest -k "a; b"', false],
  ['npm test || true', true],
  ['npm test; echo $?', true],
  ['npm run lint\nnpm test', true],
  ['npm test &', true],
  ["sh -c 'npm test | tail'", true],
])('whether %j hides a failure: %s', (command, hides) => {
  expect(hidesTestStatus(command, { pipesFail: true })).toBe(hides)
})

test("a guest's pipe hides a failure", () => expect(hidesTestStatus('make | tail', { pipesFail: false })).toBe(true))
