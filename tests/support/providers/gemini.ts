// The Gemini API, with a model that checks its thought signatures.
import { extraKey, halves, schemasIn, signature } from './dialect'
import type { Dialect, Json, ServedModel } from './dialect'

const PLACEHOLDER = 'skip_thought_signature_validator'

function declarationFault({ name, parameters }: Json) {
  if (!/^[A-Za-z_][\w.:-]{0,127}$/.test(name)) return `Invalid function name ${name}`
  for (const schema of parameters ? schemasIn(parameters) : []) {
    const extra = extraKey(schema, 'type description properties required items enum anyOf nullable format')
    if (extra) return `${name}: unknown name "${extra}"`
    if (!schema.anyOf && typeof schema.type !== 'string') return `${name}: a schema needs one type`
    if (schema.type === 'array' && !schema.items) return `${name}: items: missing field`
    if (schema.enum?.some((value: unknown) => typeof value !== 'string' || !value)) return `${name}: invalid enum value`
    if (schema.format && !['enum', 'date-time'].includes(schema.format)) return `${name}: unsupported format`
    if (schema.required?.some((key: string) => !schema.properties?.[key])) return `${name}: property is not defined`
  }
}

function contentFault({ parts }: Json, next: Json, model: ServedModel) {
  if (parts.length === 0) return 'contents.parts must not be empty'
  for (const { thoughtSignature: signed, functionCall } of parts) {
    if (signed && ![PLACEHOLDER, signature(model, functionCall?.name)].includes(signed))
      return 'Corrupted thought signature.'
  }
  const calls = parts.filter((part: Json) => part.functionCall)
  if (calls.length === 0) return undefined
  if (!calls[0].thoughtSignature) return 'Function call is missing a thought_signature'
  const asked = calls.map(({ functionCall }: Json) => functionCall.name)
  const answered = next?.parts.flatMap(({ functionResponse }: Json) => functionResponse?.name ?? [])
  if (String(asked) !== String(answered)) return 'Each function call needs one function response in the next turn'
}

export const gemini: Dialect = {
  base: '/v1beta',
  keyOf: (headers) => headers['x-goog-api-key'],
  modelOf: (path) => /^\/models\/(.*):streamGenerateContent$/.exec(path)?.[1],
  list: (models) => ({
    models: [
      { name: 'models/aqa', supportedGenerationMethods: ['generateAnswer'] },
      ...models.map(({ id, context }) => ({
        name: `models/${id}`,
        inputTokenLimit: context,
        supportedGenerationMethods: ['generateContent'],
      })),
    ],
  }),
  wrongKey: { status: 400, body: { error: { code: 400, message: 'API key not valid.', status: 'INVALID_ARGUMENT' } } },
  overflow: ({ context }, tokens) => ({
    error: {
      code: 400,
      message: `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${context}).`,
    },
  }),

  faultOf: ({ tools, contents }, model) =>
    [
      ...(tools?.[0].functionDeclarations ?? []).map(declarationFault),
      ...contents.map((content: Json, index: number) => contentFault(content, contents[index + 1], model)),
    ].find(Boolean),

  chunksOf({ thinking, text, calls = [], end }, model, inputTokens) {
    const parts = [
      ...halves(thinking).map((text) => ({ text, thought: true })),
      ...halves(text).map((text) => ({ text })),
      // Only the first call is signed. With none, the signature comes on an empty text.
      ...calls.map(({ name, input, id }, index) => ({
        functionCall: { id, name, args: input },
        ...(index === 0 && { thoughtSignature: signature(model, name) }),
      })),
      ...(calls.length > 0 ? [] : [{ text: '', thoughtSignature: signature(model) }]),
    ]
    const body = parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] }))
    if (end && end !== 'length') return body
    const usageMetadata = {
      promptTokenCount: inputTokens,
      cachedContentTokenCount: 3,
      candidatesTokenCount: 5,
      thoughtsTokenCount: 2,
    }
    return [...body, { candidates: [{ finishReason: end ? 'MAX_TOKENS' : 'STOP' }], usageMetadata }]
  },
}
