import { SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { HighlightedCode } from '../../diff/highlighted-code'
import { typeInTerminal } from '../../terminal/actions'
import { Button, CopyButton, Spacer } from '../../ui'
import styles from './markdown.module.css'
import { shellCommandOf } from './shell-command'

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const command = shellCommandOf(code, language)
  return (
    <div className={styles.codeBlock}>
      <div className={styles.codeBar}>
        <span className="truncate">{language}</span>
        <Spacer />
        {command && (
          <Button variant="ghost" size="sm" icon={SquareTerminal} onClick={() => typeInTerminal(command)}>
            Insert in terminal
          </Button>
        )}
        <CopyButton text={code} label="Copy the code" />
      </div>
      <pre>
        <code>
          <HighlightedCode code={code} language={language} />
        </code>
      </pre>
    </div>
  )
}
