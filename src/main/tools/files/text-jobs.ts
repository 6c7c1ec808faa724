import { applyEdits } from '../../text/edit/apply-edits'
import { editCell } from '../../text/notebook/edit'
import { readCells } from '../../text/notebook/read-cells'
import { readLines } from '../../text/read-lines'

/** The work on a file's text that takes long when the file is large. */
export const TEXT_JOBS = { applyEdits, editCell, readCells, readLines }
