import { call } from './api-replies'

export const read = (file_path: string) => call('Read', { file_path })
export const write = (file_path: string, content: string) => call('Write', { file_path, content })
export const edit = (file_path: string, old_string: string, new_string: string) =>
  call('Edit', { file_path, old_string, new_string })
export const bash = (command: string) => call('Bash', { command })
