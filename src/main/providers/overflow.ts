/** Services have no common code for a request that does not fit, so their words are all there is to go by. */
const WORDINGS = [
  /\b(prompt|input|request|messages?|conversation) (is |are )?too (long|large)/i,
  /\bexceed\w* (the |its |your )?((model'?s?|maximum|max|available|allowed) )*(context|prompt|input)\b/i,
  /\b(context|prompt)[ _](length|window|size|limit)[ _](is |was |has been )?exceed/i,
  /\bpayload size exceeds/i,
  /\bmaximum (context|prompt|input) length/i,
  /\b(greater|longer|larger|more) than (the )?((model'?s?|maximum) )*context/i,
  /\b(input|prompt) (token count|tokens|length)\b.* exceeds?\b/i,
  /\breduce the length of (the |your )?(messages|prompt|input)/i,
  /\bexceed_context_size|\btoo many (input |total text )?(tokens|bytes)/i,
]

export const isOverflow = (said: string): boolean => WORDINGS.some((wording) => wording.test(said))

const NAMED_SIZE =
  /(?:"n_ctx":|maximum context length is|context (?:size|length) (?:\(|of only)|tokens allowed \() *(\d{3,})/i

export const contextLimitIn = (said: string): number | undefined => Number(NAMED_SIZE.exec(said)?.[1]) || undefined
