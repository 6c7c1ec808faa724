import { deleteTool } from './delete'
import { editTool } from './edit'
import { globTool } from './glob'
import { grepTool } from './grep'
import { lsTool } from './ls'
import { moveTool } from './move'
import { multiEditTool } from './multi-edit'
import { notebookEditTool } from './notebook-edit'
import { readTool } from './read'
import type { Tool } from './types'
import { writeTool } from './write'

export const fileTools: Tool[] = [
  readTool,
  editTool,
  multiEditTool,
  writeTool,
  notebookEditTool,
  deleteTool,
  moveTool,
  globTool,
  grepTool,
  lsTool,
]
