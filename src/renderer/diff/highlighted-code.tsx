import { useEffect, useState, type ReactNode } from 'react'
import { showError } from '../ui'
import type { Token } from './code/tokens'

const LONGEST_CODE = 50_000
/** Code that is still streaming in is coloured when it pauses. */
const QUIET_MS = 120

/** The content of a `<code>`, in the colours of the diffs. `language` is a name or a file ending. */
export function HighlightedCode({ code, language }: { code: string; language: string }): ReactNode {
  const [coloured, setColoured] = useState({ code: '', tokens: [] as Token[] })
  useEffect(() => {
    if (language === '' || code.length > LONGEST_CODE) return
    let isCurrent = true
    const timer = setTimeout(() => {
      import('./code/tokens')
        .then(({ tokensOf }) => tokensOf(code, language))
        .then((tokens) => isCurrent && setColoured({ code: tokens.map(({ text }) => text).join(''), tokens }))
        .catch(showError)
    }, QUIET_MS)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [code, language])

  if (!code.startsWith(coloured.code)) return code
  return (
    <>
      {coloured.tokens.map(({ text, color }, index) => (
        <span key={index} style={{ color }}>
          {text}
        </span>
      ))}
      {code.slice(coloured.code.length)}
    </>
  )
}
