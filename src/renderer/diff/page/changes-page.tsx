import { Folder } from 'lucide-react'
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type RefObject,
} from 'react'
import { Virtualizer, VList, type VirtualizerHandle, type VListHandle } from 'virtua'
import { FilePath, isTyping, useTurn } from '../../ui'
import { Viewport } from '../code/viewport'
import styles from './changes-page.module.css'

const ROW_HEIGHT = 28
/** A guess for the files that were never drawn. A fixed one keeps the scrollbar still. */
const FILE_HEIGHT = 240
/** In pixels. A file needs some frames to get its turn and its lines, before it is scrolled into view. */
const DRAWN_AHEAD = 800
const SCROLLING_KEYS = ['PageUp', 'PageDown', ' ']

interface Listed {
  id: string | number
}

const folderOf = (path: string): string => path.slice(0, path.slice(0, -1).lastIndexOf('/') + 1)

export interface ChangesPageProps<File extends Listed & { path: string }> {
  files: File[]
  /** Stands over the files and stays in view, for what concerns the whole change. */
  head?: ReactNode
  /** Over and under the list. */
  listHead?: ReactNode
  listFoot?: ReactNode
  hasList: boolean
  /** Takes the place of the files when there are none. */
  empty: ReactNode
  /** `name` is the file's path without the folder, which heads its rows. */
  renderRow: (file: File, name: string) => ReactNode
  /** A control before the row, which is itself a button. */
  renderBesideRow?: (file: File) => ReactNode
  /** Asked only for the files near the view, and for the current one. */
  renderFile: (file: File) => ReactNode
  current: File | undefined
  /** Scrolled to whenever it is another object. */
  wanted: Listed | undefined
  onPick: (file: File) => void
  /** The person scrolled the current file out of view, and this one is now at the top. */
  onScrollTo: (file: File) => void
  /** The scrolling element, which takes the focus when the page opens. */
  viewportRef: RefObject<HTMLDivElement | null>
}

interface PagedFileProps {
  isCurrent: boolean
  /** The room that the page has kept for it. */
  heightOf: () => number | undefined
  children: ReactNode
}

/** After a leap a whole screen of files appears, and they take turns. */
function PagedFile({ isCurrent, heightOf, children }: PagedFileProps): ReactNode {
  const isDue = useTurn(isCurrent)
  return (
    <div className={styles.file} style={{ height: isDue ? undefined : (heightOf() ?? FILE_HEIGHT) }}>
      {isDue && children}
    </div>
  )
}

/** Any number of files on one scrolling page, with their list beside it. It knows nothing of what they hold. */
export default function ChangesPage<File extends Listed & { path: string }>(props: ChangesPageProps<File>): ReactNode {
  const { files, current, wanted, viewportRef, renderRow, renderFile, onPick, onScrollTo } = props
  const list = useRef<VListHandle>(null)
  const page = useRef<VirtualizerHandle>(null)
  const indexes = useMemo(() => new Map(files.map(({ id }, index) => [id, index])), [files])
  const currentIndex = current && indexes.get(current.id)
  const top = useRef<Listed & { index: number; offset: number }>(undefined)
  const isScrolledByHand = useRef(false)

  useEffect(() => viewportRef.current?.focus({ preventScroll: true }), [viewportRef])
  useEffect(() => {
    isScrolledByHand.current &&= wanted === undefined
  }, [wanted])
  useEffect(() => {
    if (currentIndex !== undefined) list.current?.scrollToIndex(currentIndex, { align: 'nearest' })
  }, [currentIndex])

  // Files that come or go further up must not move the one that is being read.
  useLayoutEffect(() => {
    const index = top.current && indexes.get(top.current.id)
    if (!top.current || index === undefined || index === top.current.index) return
    top.current.index = index
    page.current?.scrollToIndex(index, { offset: top.current.offset })
  }, [indexes])

  const show = useEffectEvent((id: Listed['id']) => {
    const index = indexes.get(id)
    if (index === undefined) return
    top.current = { id, index, offset: 0 }
    page.current?.scrollToIndex(index)
  })
  useEffect(() => wanted && show(wanted.id), [wanted])

  function onScroll(offset: number): void {
    if (!page.current) return
    const index = page.current.findItemIndex(offset + 1)
    const file = files[index]
    if (!file) return
    top.current = offset > 0 ? { id: file.id, index, offset: offset - page.current.getItemOffset(index) } : undefined
    const lastIndex = page.current.findItemIndex(offset + page.current.viewportSize)
    const isCurrentInView = currentIndex !== undefined && currentIndex >= index && currentIndex <= lastIndex
    if (isScrolledByHand.current && !isCurrentInView) onScrollTo(file)
  }

  function onKeyDown(event: KeyboardEvent): void {
    isScrolledByHand.current = SCROLLING_KEYS.includes(event.key)
    // The browser would aim at an end that moves as the files on the way are measured.
    const file = event.key === 'Home' ? files[0] : event.key === 'End' ? files.at(-1) : undefined
    if (!file || isTyping(event.nativeEvent)) return
    event.preventDefault()
    onPick(file)
  }
  const byHand = (): void => void (isScrolledByHand.current = true)

  function renderListed(file: File, index: number): ReactElement {
    const folder = folderOf(file.path)
    const row = (
      <button
        type="button"
        className={styles.row}
        title={file.path}
        aria-current={file === current}
        onClick={() => onPick(file)}
      >
        {folder !== '' && <span className="visually-hidden">{folder}</span>}
        {renderRow(file, file.path.slice(folder.length))}
      </button>
    )
    return (
      <div key={file.id} className={styles.listed} data-in-folder={folder !== '' || undefined}>
        {folder !== '' && folder !== folderOf(files[index - 1]?.path ?? '') && (
          <div className={styles.folder} aria-hidden>
            <Folder />
            <FilePath path={folder.slice(0, -1)} />
          </div>
        )}
        {props.renderBesideRow ? (
          <div className={styles.line}>
            {props.renderBesideRow(file)}
            {row}
          </div>
        ) : (
          row
        )}
      </div>
    )
  }

  return (
    <div className={styles.columns}>
      {props.hasList && (
        <nav className={styles.side} aria-label="Files">
          {props.listHead}
          <VList ref={list} className={styles.list} data={files} itemSize={ROW_HEIGHT} data-virtual-rows>
            {renderListed}
          </VList>
          {props.listFoot}
        </nav>
      )}
      <div className={styles.main}>
        {props.head}
        <Viewport
          ref={viewportRef}
          className={styles.files}
          role="group"
          aria-label="All changes"
          tabIndex={0}
          data-changes-page
          data-virtual-rows
          onWheel={byHand}
          onTouchMove={byHand}
          onPointerDown={byHand}
          onKeyDown={onKeyDown}
        >
          <Virtualizer
            ref={page}
            data={files}
            itemSize={FILE_HEIGHT}
            bufferSize={DRAWN_AHEAD}
            keepMounted={currentIndex === undefined ? undefined : [currentIndex]}
            onScroll={onScroll}
          >
            {(file, index) => (
              <PagedFile key={file.id} isCurrent={file === current} heightOf={() => page.current?.getItemSize(index)}>
                {renderFile(file)}
              </PagedFile>
            )}
          </Virtualizer>
          {files.length === 0 && props.empty}
        </Viewport>
      </div>
    </div>
  )
}
