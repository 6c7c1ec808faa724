import clsx from 'clsx'
import { memo, useDeferredValue, type ReactNode } from 'react'
import ReactMarkdown, { defaultUrlTransform, type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { viewFile } from '../../changes/file-viewer'
import { CodeBlock } from './code-block'
import { linkFilePlaces, placeLinked } from './file-places'
import styles from './markdown.module.css'
import { sectionsOf } from './sections'

/** Only a whole web or mail address is a link, and it opens outside the app. */
function Link({ href = '', children }: { href?: string; children: ReactNode }): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

function LinkOrPlace({ href = '', children }: { href?: string; children: ReactNode }): ReactNode {
  const place = placeLinked(href)
  if (!place) return <Link href={href}>{children}</Link>
  return (
    <button type="button" className={styles.place} title={`Show ${place.path}`} onClick={() => viewFile(place)}>
      {children}
    </button>
  )
}

/** To the library, `a.ts:1` has an unknown protocol. */
const safeUrl = (url: string): string => (placeLinked(url) ? url : defaultUrlTransform(url))

const components: Components = {
  a: ({ href, children }) => <LinkOrPlace href={href}>{children}</LinkOrPlace>,
  // Loading an image would send its address, and whatever the model put in it, to another host.
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} aria-label={checked ? 'Done' : 'To do'} disabled />,
  pre({ node }) {
    const [code] = node?.children ?? []
    if (code?.type !== 'element') return null
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('')
    const language = /language-(\S+)/.exec(String(code.properties.className))?.[1] ?? ''
    return <CodeBlock code={text.replace(/\n$/, '')} language={language} />
  },
}
const plugins = [remarkGfm, linkFilePlaces]
const MOST_SECTIONS_AT_ONCE = 5

/** A long reply comes into view by one of its ends. The rest starts as plain text, and is parsed a slice at a time. */
const isUrgentAmong = (count: number, index: number): boolean =>
  count <= MOST_SECTIONS_AT_ONCE || index === 0 || index >= count - 2

const Section = memo(function Section({ text, isUrgent }: { text: string; isUrgent: boolean }): ReactNode {
  const isDue = useDeferredValue(true, isUrgent)
  if (!isDue) return <p className={styles.unparsed}>{text}</p>
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={safeUrl}>
      {text}
    </ReactMarkdown>
  )
})

const SAMPLE = '# A\n\nA **b** `c.ts:1` [d](e).\n\n- f\n- g\n\n```h\ni\n```\n\n| j |\n| - |\n| k |'
let isPrepared = false

/**
 * The parser's first run compiles it, which takes as long as drawing a screen of replies. This has it done in a task of
 * its own, for a caller that is waiting for its texts.
 */
export function prepareMarkdown(): void {
  if (!isPrepared) setTimeout(() => void ReactMarkdown({ children: SAMPLE, remarkPlugins: plugins }))
  isPrepared = true
}

/** Untrusted text as Markdown. HTML in it is shown as text, and nothing in it is fetched. */
export function Markdown({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <div className={clsx(styles.markdown, className)}>
      {sectionsOf(useDeferredValue(text)).map((section, index, { length }) => (
        <Section key={index} text={section} isUrgent={isUrgentAmong(length, index)} />
      ))}
    </div>
  )
}
