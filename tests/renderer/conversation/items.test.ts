import { expect, test } from 'vitest'
import { applyEvents, rowsOf, turnEndsOf } from '../../../src/renderer/conversation/transcript/items'
import type { Item } from '../../../src/shared/conversation'

const reply = (id: string, text: string, parentId?: string): Item => ({ kind: 'reply', id, text, parentId })
const agent = (id: string): Item => ({ kind: 'tool', id, name: 'Agent', input: {}, status: 'running', text: '' })

test('events add, replace in place, append and remove, and leave other items identical', () => {
  const items = [reply('a', 'one'), reply('b', 'two'), reply('c', 'three')]
  const after = applyEvents(items, [
    { type: 'conversation.item', id: 'x', item: reply('d', 'fo') },
    { type: 'conversation.delta', id: 'x', item: 'd', text: 'ur' },
    { type: 'conversation.item', id: 'x', item: reply('a', 'ONE') },
    { type: 'conversation.removed', id: 'x', items: ['b'] },
    { type: 'conversation.delta', id: 'x', item: 'b', text: 'late' },
  ])
  expect(after).toEqual([reply('a', 'ONE'), reply('c', 'three'), reply('d', 'four')])
  expect(after[1]).toBe(items[2])
})

test('the interleaved work of sub-agents is sorted under their calls, and blank items make no row', () => {
  const items = [
    agent('p'),
    agent('q'),
    reply('q1', '.', 'q'),
    reply('p1', '.', 'p'),
    reply('blank', ' \n'),
    reply('z', '.'),
  ]
  const shown = (folded: string) => rowsOf(items, (id) => id === folded).map(({ item, depth }) => `${item.id}:${depth}`)
  expect(shown('')).toEqual(['p:0', 'p1:1', 'q:0', 'q1:1', 'z:0'])
  expect(shown('p')).toEqual(['p:0', 'q:0', 'q1:1', 'z:0'])
})

test('a notice stands above a call for as long as that runs', () => {
  const notice = { kind: 'notice', id: 'n' } as Item
  const order = (call: Item) => rowsOf([reply('a', '.'), call, notice], () => false).map(({ item }) => item.id)
  expect(order(agent('p'))).toEqual(['a', 'n', 'p'])
  expect(order({ ...agent('p'), status: 'done' } as Item)).toEqual(['a', 'p', 'n'])
})

test('a notice stands above a card that waits after Stop, until the next message', () => {
  const items = [
    { ...agent('p'), status: 'done' },
    { kind: 'notice', id: 'n' },
  ] as Item[]
  const order = (all: Item[]) => rowsOf(all, () => false, new Set(['p'])).map(({ item }) => item.id)
  expect(order(items)).toEqual(['n', 'p'])
  expect(order([...items, { kind: 'user', id: 'u' } as Item])).toEqual(['p', 'n', 'u'])
})

test('a turn ends at its last item, and the latest only once the agent is idle', () => {
  const user = (id: string): Item => ({ kind: 'user', id, time: '', text: 'Go', images: [] })
  const rows = rowsOf([user('a'), reply('b', 'one'), user('c'), reply('d', 'two')], () => false)
  expect([...turnEndsOf(rows, false)]).toEqual([['b', { message: 'a', next: 'c' }]])
  expect(turnEndsOf(rows, true).get('d')).toEqual({ message: 'c' })
})
