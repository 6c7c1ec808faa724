import { FileClock, ListFilter, Search, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { authorSchema, type Author } from '../../../shared/timeline'
import { Button, FilePath, IconButton, Menu, MenuCheckbox, plural, Spacer, TextField } from '../../ui'
import { AuthorIcon } from '../marks'
import { AUTHOR_NAMES } from '../wording'
import { clearFilter, useFilter } from './filter-store'
import styles from './pane.module.css'

export function AuthorFilter(): ReactNode {
  const authors = useFilter((filter) => filter.authors) ?? []
  const [first] = authors
  const shown = first && (authors.length === 1 ? AUTHOR_NAMES[first] : plural(authors.length, 'author'))

  function choose(author: Author, isChosen: boolean): void {
    const next = isChosen ? [...authors, author] : authors.filter((other) => other !== author)
    useFilter.setState({ authors: next.length > 0 ? next : undefined })
  }

  return (
    <Menu
      trigger={
        <Button variant={shown ? 'secondary' : 'ghost'} size="sm" icon={ListFilter}>
          {shown ?? 'All authors'}
        </Button>
      }
    >
      {authorSchema.options.map((author) => (
        <MenuCheckbox key={author} checked={authors.includes(author)} onChange={(checked) => choose(author, checked)}>
          <AuthorIcon author={author} />
          {AUTHOR_NAMES[author]}
        </MenuCheckbox>
      ))}
    </Menu>
  )
}

export function FileFilter(): ReactNode {
  const { path = '', exact } = useFilter()
  if (exact) {
    return (
      <div className={styles.fileHistory}>
        <FileClock role="img" aria-label="History of" />
        <FilePath path={path} />
        <Spacer />
        <IconButton icon={X} label="Show all files" onClick={clearFilter} />
      </div>
    )
  }
  return (
    <TextField
      className={styles.search}
      label="Filter by file"
      placeholder="Filter by file"
      icon={Search}
      value={path}
      onChange={(event) => useFilter.setState({ path: event.target.value || undefined })}
      onKeyDown={(event) => event.key === 'Escape' && useFilter.setState({ path: undefined })}
    />
  )
}
