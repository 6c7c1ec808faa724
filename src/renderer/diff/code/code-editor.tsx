import { Editor, type EditorFactory, type EditorOptions } from '@pierre/diffs/edit'
import { EditProvider, File } from '@pierre/diffs/react'
import { useState, type ReactNode } from 'react'
import { LINE_HEIGHT, type TextSource } from '../text-source'
import { CODE_OPTIONS, languageOf, METRICS } from './setup'
import { Viewport } from './viewport'

interface CodeEditorProps extends Pick<TextSource, 'path' | 'cell' | 'fill'> {
  /** Read once: from then on the editor holds the text. */
  initialText: string
  /** The line that takes the focus. Without one the focus stays where it is. */
  focusLine: () => number | undefined
  onChange: (text: string) => void
}

const LINES_ABOVE_CARET = 5

const createEditor: EditorFactory<undefined, undefined> = (type, options) => new Editor(type, options)

export default function CodeEditor(props: CodeEditorProps): ReactNode {
  const { path, fill, initialText, focusLine, onChange } = props
  const [file] = useState(() => ({ name: path, contents: initialText, lang: languageOf(props) }))
  const [editorOptions] = useState<EditorOptions<'file', undefined, undefined>>(() => ({
    ownsVerticalViewport: true,
    onAttach: (editor) => {
      const lineNumber = focusLine()
      if (lineNumber === undefined) return
      editor.setViewState({ view: { scrollLeft: 0, scrollTop: (lineNumber - LINES_ABOVE_CARET) * LINE_HEIGHT } })
      editor.focus({ lineNumber })
    },
  }))
  return (
    <Viewport fill={fill}>
      <div>
        <EditProvider createEditor={createEditor}>
          <File
            edit
            file={file}
            options={CODE_OPTIONS}
            metrics={METRICS}
            editorOptions={editorOptions}
            onEditChange={(event) => onChange(event.file.contents)}
          />
        </EditProvider>
      </div>
    </Viewport>
  )
}
