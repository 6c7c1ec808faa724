// An agent on the protocol's own library that follows a script. `guest.ts` writes the script and reads the log.
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { agent, methods, ndJsonStream, RequestError } from '@agentclientprotocol/sdk'

const inFolder = (name) => join(process.env.GUEST_FOLDER, name)
const read = (name) => JSON.parse(readFileSync(inFolder(name), 'utf8'))
const log = (method, params) => appendFileSync(inFolder('log'), `${JSON.stringify({ method, params })}\n`)
const { capabilities, protocolVersion = 1, hasOnlyModes, failsToStart } = read('traits')
const cancelling = new EventTarget()
const chosen = { mode: 'ask', model: 'small' }

const select = (id, name, values) => ({
  ...{ id, name, category: id, type: 'select', currentValue: chosen[id] },
  options: values.map((value) => ({ value, name: value[0].toUpperCase() + value.slice(1) })),
})
const configOptions = () => [select('mode', 'Mode', ['ask', 'plan']), select('model', 'Model', ['small', 'large'])]
const availableModes = ['ask', 'plan'].map((id) => ({ id, name: id }))
const offered = () =>
  hasOnlyModes ? { modes: { currentModeId: chosen.mode, availableModes } } : { configOptions: configOptions() }
const ANSWERS = [
  { optionId: 'always', name: 'Yes, always', kind: 'allow_always' },
  { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
]

function stepsFor(client, sessionId) {
  const update = (sessionUpdate, rest) =>
    client.notify(methods.client.session.update, { sessionId, update: { sessionUpdate, ...rest } })
  let calls = 0

  async function call(facts, asks, work) {
    const toolCallId = `call-${calls++}`
    await update('tool_call', { toolCallId, ...facts })
    const request = { sessionId, toolCall: { toolCallId, rawInput: {} }, options: ANSWERS }
    const answer = asks && (await client.request(methods.client.session.requestPermission, request)).outcome
    if (asks) log('answer', answer.optionId ?? answer.outcome)
    const result = asks && !['yes', 'always'].includes(answer.optionId) ? { status: 'failed' } : await work()
    await update('tool_call_update', { toolCallId, status: 'completed', ...result })
  }

  return {
    async say(text) {
      for (const piece of text.split(/(?<= )/))
        await update('agent_message_chunk', { content: { type: 'text', text: piece } })
    },
    think: (text) => update('agent_thought_chunk', { content: { type: 'text', text } }),
    plan: (steps) =>
      update('plan', {
        entries: Object.entries(steps).map(([content, status]) => ({ content, status, priority: 'medium' })),
      }),
    write: (path, { text, asks = true }) =>
      call({ title: 'Write', kind: 'edit', locations: [{ path: resolve(path) }] }, asks, () =>
        writeFileSync(path, text),
      ),
    run: (command, { asks = true, hangs }) =>
      call({ title: command, kind: 'execute', rawInput: { command } }, asks, async () => {
        const { stdout, stderr, status } = spawnSync('sh', ['-c', command], { encoding: 'utf8' })
        if (hangs) await delay(600_000)
        return { rawOutput: { formatted_output: stdout + stderr, exit_code: status } }
      }),
    call: (facts, { asks = true, untilStop }) =>
      call(facts, asks, async () => {
        if (!untilStop) return undefined
        writeFileSync(inFolder('running'), '')
        await once(cancelling, 'cancel')
        return untilStop
      }),
    async form(message, { properties }) {
      const request = { sessionId, mode: 'form', message, requestedSchema: { type: 'object', properties } }
      log('answer', await client.request(methods.client.elicitation.create, request))
    },
    update: ({ sessionUpdate, ...rest }) => update(sessionUpdate, rest),
    print: (text, { times = 1 }) => void process.stdout.write(text.repeat(times)),
    crash: (words) => process.stderr.write(words, () => process.exit(3)),
    fail: ([code, message]) => Promise.reject(new RequestError(code, message)),
    wait: () => once(cancelling, 'cancel'),
    async waitFor(name) {
      while (!existsSync(inFolder(name))) await delay(10)
    },
    end: (answer) => ({ answer }),
  }
}

async function prompt({ params, client }) {
  const [steps = [{ say: 'Done.' }], ...later] = read('turns')
  writeFileSync(inFolder('turns'), JSON.stringify(later))
  log('session/prompt', { ...params, chosen })
  const perform = stepsFor(client, params.sessionId)
  for (const step of steps) {
    const [[name, subject]] = Object.entries(step)
    const result = await perform[name](subject, step)
    if (name === 'end') return result.answer
    if (name === 'crash') await delay(600_000)
  }
  return { stopReason: 'end_turn' }
}

async function takeUp({ method, params, client }) {
  log(method, params)
  if (!existsSync(inFolder(params.sessionId))) throw RequestError.resourceNotFound(params.sessionId)
  if (method === 'session/load') await stepsFor(client, params.sessionId).say('Replayed.')
  return offered()
}

if (failsToStart) {
  console.log('Welcome!')
  console.error(failsToStart)
  process.exit(2)
}
agent({ name: 'scripted' })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion,
    agentCapabilities: capabilities ?? { loadSession: true, promptCapabilities: { image: true } },
    authMethods: [{ id: 'login', name: 'Log in', description: 'Run `scripted login`' }],
  }))
  .onRequest(methods.agent.session.new, ({ method, params }) => {
    const sessionId = randomUUID()
    log(method, params)
    writeFileSync(inFolder(sessionId), '')
    return { sessionId, ...offered() }
  })
  .onRequest(methods.agent.session.load, takeUp)
  .onRequest(methods.agent.session.resume, takeUp)
  .onRequest(methods.agent.session.setMode, ({ params }) => void (chosen.mode = params.modeId))
  .onRequest(methods.agent.session.setConfigOption, ({ method, params }) => {
    chosen[params.configId] = params.value
    log(method, params)
    return { configOptions: configOptions() }
  })
  .onRequest(methods.agent.session.prompt, prompt)
  .onNotification(methods.agent.session.cancel, ({ method }) => {
    log(method)
    cancelling.dispatchEvent(new Event('cancel'))
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
