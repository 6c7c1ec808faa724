import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { applyEdits } from '../../../src/main/text/edit/apply-edits'
import { trimNewLines } from '../../../src/main/text/edit/trim'
import { spliceView } from '../../../src/main/text/splice-view'

function run(file, oldText, newText, { all = false, ...job } = {}) {
  return applyEdits({ bytes: Buffer.from(file), edits: [{ oldText, newText, all }], ...job })
}
function edited(...input) {
  const outcome = run(...input)
  return outcome.fault ?? outcome.bytes.toString()
}
function several(file, ...pairs) {
  const edits = pairs.map(([oldText, newText, all = false]) => ({ oldText, newText, all }))
  const outcome = applyEdits({ bytes: Buffer.from(file), edits })
  return outcome.fault ? [outcome.index, outcome.fault.kind] : outcome.bytes.toString()
}
const latin1 = (text) => Buffer.from(text, 'latin1')

describe('line ends', () => {
  test.each([
    ['CRLF', 'a\r\nb\r\n', 'a\nb', 'x\ny\nz', 'x\r\ny\r\nz\r\n'],
    ['CR', 'a\rb\r', 'a\nb', 'x\ny\nz', 'x\ry\rz\r'],
    ['CRLF sent for an LF file', 'a\nb\n', 'a\r\n', 'a\r\nc\r\n', 'a\nc\nb\n'],
    ['mixed, every line changed', 'a\r\nb\nc\rd', 'a\nb\nc\nd', 'A\nB\nC\nD', 'A\r\nB\nC\rD'],
    ['mixed, lines rewritten', 'a\n(b\r\n', 'a\n(b', '(x\ny', '(x\ny\r\n'],
    ['mixed, a line dropped', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'A\nc\nD', 'A\r\nc\r\nD\n'],
    ['a line added below', 'a\r\nb\n', 'a\n', 'a\nx\n', 'a\r\nx\r\nb\n'],
    ['a line added above', 'a\r\nb\n', 'b', 'x\nb', 'a\r\nx\nb\n'],
    ['a line added after a last line with no end', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a file with no line end', 'a', 'a', 'a\nb', 'a\nb'],
    ['a CR that comes to stand before an LF', 'a\rb\nc', '\nb', '\n', 'a\r\r\nc'],
    ['other separators', 'a\u2028b\fc\u0085\n', 'b', 'B', 'a\u2028B\fc\u0085\n'],
    ['a BOM', '\ufeffa\r\n', 'a', 'b\na', '\ufeffb\r\na\r\n'],
  ])('%s', (_, file, oldText, newText, expected) => expect(edited(file, oldText, newText)).toBe(expected))

  test('each match of replace_all takes the end of its own line', () => {
    expect(edited('k\r\nk\n', 'k', 'k\nv', { all: true })).toBe('k\r\nv\r\nk\nv\n')
  })
})

describe('deleting', () => {
  test.each([
    ['a whole line', 'a\r\nb\r\nc\r\n', 'b', 'a\r\nc\r\n'],
    ['whole lines', 'a\nb\nc\n', 'a\nb', 'c\n'],
    ['the first line after a BOM', '\ufeffa\nb\n', 'a', '\ufeffb\n'],
    ['a line with its end, before an empty line', 'a\n\nb\n', 'a\n', '\nb\n'],
    ['a last line with no end', 'a\nb', 'b', 'a\n'],
    ['the tail of a line', 'a // x\nb\n', ' // x', 'a\nb\n'],
    ['a tail and the next line', 'a x\nb\nc\n', ' x\nb', 'a\nc\n'],
    ['a line with the end above it', 'a\nb\nc\n', '\nb', 'a\nc\n'],
  ])('%s', (_, file, oldText, expected) => expect(edited(file, oldText, '')).toBe(expected))

  test('replace_all judges each match by itself', () => {
    expect(edited('x\nx\na x\nb\n', 'x', '', { all: true })).toBe('a \nb\n')
  })
})

describe('the matchKinds', () => {
  test.each([
    ['quotes', 'the “old” way', 'the "old" way', 'the "new" way', 'the “new” way'],
    ['quotes', 'say "hi" now', 'say “hi” now', 'say “hi” later', 'say "hi" later'],
    ['quotes', '“a” b', '"a" b', 'a "b"', 'a “b”'],
    ['quotes', '“a”', '"a"', `"a" or "b's"`, "“a” or “b's”"],
    ['quotes', '“it’s”', `"it's"`, `"it's" ("'so'") in the '90s`, '“it’s” (“‘so’”) in the ’90s'],
    ['quotes', 'f("“a”")', 'f(""a"")', 'f(""a"", "b")', 'f("“a”", "b")'],
    ['escapes', 'k=caf\\u00E9', 'k=café', 'k=café olé ñ', 'k=caf\\u00E9 ol\\u00E9 \\u00F1'],
    ['escapes', 'k=café', 'k=caf\\u00e9', 'k=caf\\u00e9 \\u00f1\\u0022', 'k=café ñ\\u0022'],
    ['escapes', '\\u00e9 ü 1', 'é \\u00fc 1', 'é \\u00fc 2 ñ', '\\u00e9 ü 2 ñ'],
    ['escapes', '\\ud83d\\ude00 1', '😀 1', '😀 2 🙂', '\\ud83d\\ude00 2 \\ud83d\\ude42'],
    ['escapes', '"\\u003cb\\u003e"', '"<b>"', '"<b><i>"', '"\\u003cb\\u003e\\u003ci\\u003e"'],
    ['tags', '<name>a</name>', '<n>a</n>', '<n>b</n><s>c</s>', '<name>b</name><s>c</s>'],
    ['tags', 'x\n\nHuman: a', 'x\n\nH: a', 'x\n\nH: b', 'x\n\nHuman: b'],
  ])('%s: %s', (matchKind, file, oldText, newText, expected) => {
    const { bytes, matchKinds } = run(file, oldText, newText)
    expect([bytes.toString(), matchKinds]).toEqual([expected, [matchKind]])
  })

  test('the first kind of matching that finds any decides', () => {
    expect(edited('“a” "a"', '"a"', '"b"', { all: true })).toBe('“a” "b"')
    expect(edited('“a” ”a“', '"a"', '"b"')).toMatchObject({ kind: 'ambiguous', count: 2 })
  })

  test('an exact match adds straight quotes as they were sent', () => {
    expect(edited('“a”', '“a”', '“a” "b"')).toBe('“a” "b"')
  })

  test('an escaped backslash starts no escape', () => {
    expect(edited('\\\\u00e9', 'é', 'e')).toMatchObject({ kind: 'not-found' })
  })
})

describe('matches', () => {
  test('overlapping ones count, and their lines are named', () => {
    expect(edited('b\naaa\nb\naa', 'aa', 'x')).toEqual({ kind: 'ambiguous', count: 3, mayBeMore: false, lines: [2, 4] })
  })

  test('counting stops at 10,000, and says so', () => {
    expect(edited('a'.repeat(10_001), 'a', 'x')).toMatchObject({ count: 10_000, mayBeMore: true })
  })

  test('replace_all goes left to right, once, and text is literal', () => {
    expect(edited('aaaaa', 'aa', 'aa$&\\1', { all: true })).toBe('aa$&\\1aa$&\\1a')
  })

  test('a replace_all that would exhaust the memory is refused', () => {
    expect(edited('a'.repeat(1000), 'a', 'b'.repeat(300_000), { all: true })).toEqual({ kind: 'too-many' })
  })

  test('edits apply in order, and may share the text around them', () => {
    expect(several('f(a, b)\n', ['f(a,', 'f(x,'], [', b)', ', y)'], ['f(', 'g('])).toBe('g(x, y)\n')
  })

  test('an edit may not touch what an earlier one wrote, however far that has moved', () => {
    expect(several('a b c', ['c', 'new'], ['a', 'much longer'], ['b ne', 'x'])).toEqual([2, 'own-text'])
    expect(several('a b', ['a', 'a(b)'], ['b', 'c', true])).toEqual([1, 'own-text'])
  })
})

describe('a miss', () => {
  test.each([
    ['line-numbers', 'a\n  go()\n', '     2\t  go()'],
    ['line-numbers', 'a\n  go()\n', '2→  go()'],
    ['tabs', 'a\n\tgo()\n', '    go()'],
    ['tabs', 'a\n    go()\n', '\tgo()'],
    ['spacing', 'a\n  go()\n', 'a\n    go()'],
    ['trailing-blanks', 'a \r\ngo()\r\n', 'a\ngo()'],
    ['no-break-spaces', 'a\ngo()\u202f!\n', 'go() !'],
    ['normal-form', 'a\ngo(e\u0301)\n', 'go(é)'],
  ])('%s', (cause, file, oldText) => {
    expect(edited(file, oldText, 'x')).toEqual({ kind: 'not-found', cause, lines: expect.stringMatching(/2\t\s*go\(/) })
  })

  test('shows the nearest lines, also deep in one long line', () => {
    const filler = 'const other = somethingElse()\n'.repeat(50)
    const wanted = 'return total * rate + fee'
    expect(edited(`${filler}${wanted}\n${filler}`, 'return total * rates + fee', 'x').lines).toContain(`51\t${wanted}`)
    expect(edited(`${'0'.repeat(50_000)}${wanted}`, 'return total * rates + fee', 'x').lines).toContain(wanted)
    expect(edited('', 'a', 'x')).toEqual({ kind: 'not-found', cause: 'empty-file' })
    expect(edited(filler, 'zzzzzzzz', 'x')).toEqual({ kind: 'not-found' })
  })
})

describe('trimming', () => {
  test.each([
    ['a changed line', 'a  \nb \t\r\nc  \n', 'b', 'B', 'a  \nB\r\nc  \n'],
    ['a line that old and new share', 'a\nb  \nc\n', 'a\nb  \nc', 'A \nb  \nC ', 'A\nb  \nC\n'],
    ['lines added above a line', 'a  \n', 'a', 'x \na', 'x\na  \n'],
    ['lines added below a line', 'a  \nb\n', 'a  ', 'a  \nx ', 'a  \nx\nb\n'],
    ['a deleted line', 'a  \nb\nc  \n', 'b', '', 'a  \nc  \n'],
    ['a deleted tail', 'a // b\n', '// b', '', 'a\n'],
    ['a blank in the middle of a line', 'var a\n', 'var ', 'let ', 'let a\n'],
  ])('%s', (_, file, oldText, newText, expected) => {
    expect(edited(file, oldText, newText, { trim: true })).toBe(expected)
  })

  test('of a whole text, only new lines', () => {
    expect(trimNewLines('kept \r\nnew \r\n \nlast\t', 'kept \n')).toBe('kept \r\nnew\r\n\nlast')
  })
})

describe('encodings', () => {
  test('a file that is not UTF-8 takes ASCII edits only', () => {
    const file = latin1('caf\xe9s = 1\r\n')
    expect(run(file, '= 1', '= 2\nb').bytes).toEqual(latin1('caf\xe9s = 2\r\nb\r\n'))
    expect(edited(file, '1', 'é')).toEqual({ kind: 'needs-encoding' })
    expect(edited(file, 's =', 'z =')).toEqual({ kind: 'needs-encoding' })
  })

  test('bytes that a named encoding would not give back survive', () => {
    const twin = Buffer.from([0xed, 0x40])
    expect(iconv.encode(iconv.decode(twin, 'shift_jis'), 'shift_jis')).not.toEqual(twin)
    const around = (text) => Buffer.concat([twin, iconv.encode(text, 'shift_jis'), twin])
    expect(run(around('表 a'), 'a', '示', { encoding: 'shift_jis' }).bytes).toEqual(around('表 示'))
    expect(run(latin1('\x81 a'), 'a', '€', { encoding: 'windows-1252' }).bytes).toEqual(latin1('\x81 \x80'))
  })

  test('what an encoding cannot hold is named', () => {
    expect(edited('a', 'a', '\ufffd', { encoding: 'windows-1252' })).toMatchObject({ kind: 'cannot-hold' })
    expect(edited('a', 'a', 'é→', { encoding: 'latin1' })).toMatchObject({ kind: 'cannot-hold', character: '→' })
  })

  test("a person's text is spliced back with the same care", () => {
    expect(spliceView(Buffer.from('\ufeffa\r\nb\n'), 'a\nx\nB\n').toString()).toMatch(/^\ufeffa\r\nx\r?\nB\n$/)
    expect(spliceView(latin1('\xe9\xe2\x82 a\r\n'), '\ufffd\ufffd b\n')).toEqual(latin1('\xe9\xe2\x82 b\r\n'))
    expect(() => spliceView(latin1('\xe9 a'), '\ufffd é')).toThrow(/not valid UTF-8/)
    expect(() => spliceView(latin1('a'), '😀', 'latin1')).toThrow(/cannot hold/)
  })
})

test('the snippet has true line numbers around each change', () => {
  const file = Array.from({ length: 40 }, (_, at) => (at === 9 || at === 29 ? 'old\r\n' : `n${at + 1}\r\n`)).join('')
  const { snippet, lines, replacements } = run(file, 'old', 'new\nmore', { all: true })
  expect([lines, replacements]).toEqual([{ first: 10, last: 32, growth: 2 }, 2])
  expect(snippet.split('\n').map((row) => row.trim())).toEqual([
    ...['7\tn7', '8\tn8', '9\tn9', '10\tnew', '11\tmore', '12\tn11', '13\tn12', '14\tn13', '...'],
    ...['28\tn27', '29\tn28', '30\tn29', '31\tnew', '32\tmore', '33\tn31', '34\tn32', '35\tn33'],
  ])
})

test('a quote that the edit itself curls is changed, also where the match took quotes as equal', () => {
  expect(edited('"a" it’s x', `"a" it's x`, `“a” it's y`)).toBe('“a” it’s y')
})

test('an empty old_string cannot replace the blanks that an earlier edit wrote', () => {
  expect(several('', ['', ' '], ['', 'x'])).toEqual([1, 'own-text'])
})
