import { showPane } from '../../app/panes'
import { createProjectStore } from '../../shown-project'
import type { Filter } from './feed'

export const useFilter = createProjectStore<Filter>(() => ({}))

export const clearFilter = (): void => useFilter.setState({}, true)

export function showFileHistory(path: string): void {
  useFilter.setState({ path, exact: true }, true)
  showPane('timeline')
}
