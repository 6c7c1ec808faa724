import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'

const CODE = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))|(`+)[^\n]*?\2|<!--[^]*?-->/gm
const IMPORT = /(?<=^|[\s(])@((?:\\ |[^\s\\])+)/g

/** The files that `@path` names in the instructions of `file`, but in code and comments. They need not exist. */
export function importsIn(text: string, file: string): string[] {
  const spelled = [...text.replace(CODE, ' ').matchAll(IMPORT)].map(([, path = '']) =>
    path
      .replaceAll('\\ ', ' ')
      .replace(/#.*|[.,;:!?)*]+$/, '')
      .replace(/^~(?=\/)/, homedir),
  )
  return [
    ...new Set(spelled.filter((path) => path && !path.includes('\0')).map((path) => resolve(dirname(file), path))),
  ]
}
