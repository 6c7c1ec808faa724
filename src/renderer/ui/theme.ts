import { create } from 'zustand'
import { call, on } from '../core'

/** The colours in use. When it changes, the tokens already have their new values. */
export const useTheme = create<'light' | 'dark'>(() => 'light')

/** Keeps `data-theme` on the root in step with the `theme` setting and, by default, with the system. */
export async function followTheme(): Promise<void> {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
  let setting: 'system' | 'light' | 'dark' = 'system'

  function apply(next = setting): void {
    setting = next
    const theme = next === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : next
    document.documentElement.dataset.theme = theme
    useTheme.setState(theme, true)
  }

  apply()
  systemIsDark.addEventListener('change', () => apply())
  on('settings.changed', ({ view }) => apply(view.effective.theme))
  apply((await call('settings.view', {})).effective.theme)
}
