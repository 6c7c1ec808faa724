import { createProjectStore } from '../../shown-project'

/** The items that the person has opened or folded. Kept here, since a row unmounts when it scrolls away. */
export const useToggled = createProjectStore<Record<string, boolean>>(() => ({}))

export function useToggle(id: string): [isToggled: boolean, toggle: () => void] {
  const isToggled = useToggled((all) => all[id] ?? false)
  return [isToggled, () => useToggled.setState({ [id]: !isToggled })]
}
