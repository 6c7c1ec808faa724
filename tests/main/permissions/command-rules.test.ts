import { expect, test } from 'vitest'
import { ruleOnCommand } from '../../../src/main/permissions/command-rules'

const rule = (command: string, allow: string[], deny: string[] = []) => ruleOnCommand(command, { allow, deny })

const ALLOW = ['Bash(npm test *)', 'Bash(git status)', 'Bash(grep *)', 'Bash(git commit -m "a b")', 'Edit(**)']

test.each([
  'npm test',
  'npm   test -- --watch=false "a b" src/*.ts',
  `'npm' "test"`,
  'git status && npm test | grep -c ok; git status # a comment',
  '(git status)\nif git status; then npm test; fi',
  "git commit -m 'a b'",
  "grep '$(not run) > nothing' file",
  'npm test 2>&1 | grep ok',
  'npm test >/dev/null 2>/dev/null',
  'CI=1 NO_COLOR=1 npm test',
  'timeout 60 npm test',
])('allows %j', async (command) => {
  expect(await rule(command, ALLOW)).toEqual({ kind: 'allow' })
})

test.each([
  'npm testing',
  'git status --short',
  'git commit -m a b',
  '"npm test"',
  './npm test',
  'npm test; touch x',
  'npm test || touch x',
  'npm test & touch x',
  'npm test\ntouch x',
  'npm test | sh',
  'npm test $(git status)',
  'npm test "`git status`"',
  'npm test <(git status)',
  'npm test $FLAGS',
  'npm test ${x:=y}',
  'npm test $((1))',
  'npm test {a,$(git status)}',
  'npm test > out.txt',
  'npm test 2>errors.txt',
  'npm test >&3',
  'timeout 60 touch x',
  '(npm test) > out.txt',
  'grep x <<END\ntext\nEND',
  'NODE_OPTIONS=--inspect npm test',
  'PATH=.; npm test',
  'for PATH in .; do npm test; done',
  'grep() { git status; }; grep',
  'npm test "unclosed',
  '# only a comment',
])('asks about %j', async (command) => {
  expect((await rule(command, ALLOW)).kind).toBe('ask')
})

test.each([
  'git push',
  'git  "push" --force',
  'g\\it push',
  'npm test && git push origin',
  'echo "$(git push)"',
  'f() { git push; }',
  'TRACE=1 /usr/bin/git push > log',
  'sudo -u me git push',
  'env A=1 bash -c "cd x; git push"',
  'eval git push',
  'cat <<END\n$(git push)\nEND',
])('a deny rule wins over every allow rule for %j', async (command) => {
  const ruling = await rule(command, ['Bash', 'Bash(git *)'], ['Bash(git push *)'])
  expect(ruling).toEqual({ kind: 'deny', rule: 'Bash(git push *)' })
})

test.each(['Bash(touch:*)', 'Bash(touch *)', 'Bash(touch*)', 'Bash(* x)', 'Bash(*)', 'B*'])(
  'the deny rule %s holds while Bash is allowed',
  async (denied) => {
    expect(await rule('touch x', ['Bash'], [denied])).toEqual({ kind: 'deny', rule: denied })
  },
)

test('the older spelling with a colon allows whole words only', async () => {
  const kinds = ['npm test', 'npm test -- a', 'npm testing'].map((line) => rule(line, ['Bash(npm test:*)']))
  expect((await Promise.all(kinds)).map(({ kind }) => kind)).toEqual(['allow', 'allow', 'ask'])
})

test('a question names the part that nothing allows, and suggests a rule for that part', async () => {
  expect(await rule('npm test && npm run build', ALLOW)).toEqual({
    kind: 'ask',
    part: 'npm run build',
    suggestedRule: 'Bash(npm run build *)',
  })
  expect(await rule('npm test > out.txt', ALLOW)).toEqual({ kind: 'ask', part: '> out.txt' })
})

test('the bare rule allows or denies everything', async () => {
  expect((await rule('a $(b) > c "unclosed', ['Bash'])).kind).toBe('allow')
  expect((await rule('echo git push > $(tty)', ['Bash'], ['Bash(git push *)'])).kind).toBe('allow')
  expect(await rule('ls', ['Bash(ls)'], ['Bash'])).toEqual({ kind: 'deny', rule: 'Bash' })
})

test('a line that cannot be checked against the deny rules is asked about', async () => {
  expect((await rule('echo "unclosed', ['Bash'], ['Bash(git push *)'])).kind).toBe('ask')
})

test('a deny pattern of several commands is matched against the whole line', async () => {
  expect((await rule('cat setup.txt | sh', ['Bash'], ['Bash(cat * | sh)'])).kind).toBe('deny')
})

test('a pattern of many stars stays quick on a long line', async () => {
  expect((await rule(`echo ${'a'.repeat(100_000)}`, [`Bash(echo ${'*a'.repeat(30)}b)`])).kind).toBe('ask')
})

test.each([
  ['npm test -- a.test.ts', 'Bash(npm test *)'],
  ['npm run build', 'Bash(npm run build *)'],
  ['git -C other status', 'Bash(git -C other status)'],
  ['rm -r "old build"', 'Bash(rm -r "old build")'],
  ['python script.py', 'Bash(python script.py)'],
])('for %j it suggests %s, which allows it', async (command, suggestedRule) => {
  expect(await rule(command, [])).toEqual({ kind: 'ask', suggestedRule })
  expect((await rule(command, [suggestedRule])).kind).toBe('allow')
})

test.each(['rm *.tmp', "rm $'\\x2a'", 'npm test; ls', 'npm test > out'])(
  'for %j it suggests no rule',
  async (command) => {
    expect(await rule(command, [])).toEqual(expect.objectContaining({ kind: 'ask', suggestedRule: undefined }))
  },
)
