import { create } from 'zustand'
import { showPane } from '../../app/panes'
import type { Filter } from './feed'

export const useFilter = create<Filter>(() => ({}))

export const clearFilter = (): void => useFilter.setState({}, true)

export function showFileHistory(path: string): void {
  useFilter.setState({ path, exact: true }, true)
  showPane('timeline')
}
