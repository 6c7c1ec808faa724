import { createProjectStore } from '../../shown-project'

/** The cards and files that the person opened or closed. A card is unmounted whenever it is scrolled away. */
const useFolds = createProjectStore<Record<string, boolean | undefined>>(() => ({}))

export function useIsOpen(name: string, byDefault: boolean): [boolean, (isOpen: boolean) => void] {
  return [useFolds((folds) => folds[name]) ?? byDefault, (isOpen) => useFolds.setState({ [name]: isOpen })]
}

export const forgetFold = (name: string): void => useFolds.setState({ [name]: undefined })

/** The review whose card the person asked for. Nothing else ever moves the focus to a card. */
export const useWantedCard = createProjectStore<string | null>(() => null)
