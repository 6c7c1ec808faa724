import { Fragment, type ReactNode } from 'react'
import { ExactText } from '../commands/exact-text'
import { counted } from '../ui/format'

const MOST_NAMED = 4

/** Paths or commands in a sentence: "a, b and c", or the first few and how many more. */
export function Names({ names }: { names: string[] }): ReactNode {
  const shown = names.length > MOST_NAMED + 1 ? names.slice(0, MOST_NAMED) : names
  const rest = names.slice(shown.length)
  return (
    <>
      {shown.map((name, index) => (
        <Fragment key={name}>
          {index > 0 && (index === names.length - 1 ? ' and ' : ', ')}
          <code>
            <ExactText text={name} />
          </code>
        </Fragment>
      ))}
      {rest.length > 0 && <span title={rest.slice(0, 50).join('\n')}> and {counted(rest.length)} more</span>}
    </>
  )
}
