import { Ellipsis, MessageSquareShare, Plus, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import { runAction } from '../actions'
import { useConversations } from '../conversation/conversations'
import { IconButton, Menu, MenuCheckbox, MenuItem, MenuSeparator, usePreference } from '../ui'
import { KEYS } from './keys'
import { SCREEN_READER_PREFERENCE } from './use-emulator-actions'

const running = (action: string) => (): void => runAction(`terminal.${action}`)

export function Toolbar({ hasTerminal }: { hasTerminal: boolean }): ReactNode {
  const [screenReader, setScreenReader] = usePreference(SCREEN_READER_PREFERENCE, false)
  const hasConversation = useConversations(({ current }) => current !== null)
  if (!hasTerminal) return null
  return (
    <>
      <IconButton icon={Plus} label="New terminal" keys={KEYS.create} onClick={running('new')} />
      <IconButton icon={Search} label="Find in terminal" keys={KEYS.find} onClick={running('find')} />
      <IconButton
        icon={MessageSquareShare}
        label="Send the selection or the last command to the agent"
        keys={KEYS.send}
        onClick={running('send')}
      />
      <Menu trigger={<IconButton icon={Ellipsis} label="More terminal actions" />}>
        <MenuItem disabled={!hasConversation} onSelect={() => runAction('draft.terminal')}>
          Open a terminal in the draft
        </MenuItem>
        <MenuSeparator />
        <MenuItem keys={KEYS.copy} onSelect={running('copy')}>
          Copy
        </MenuItem>
        <MenuItem keys={KEYS.paste} onSelect={running('paste')}>
          Paste
        </MenuItem>
        <MenuItem onSelect={running('selectAll')}>Select all</MenuItem>
        <MenuSeparator />
        <MenuCheckbox checked={screenReader} onChange={setScreenReader}>
          Screen reader support
        </MenuCheckbox>
        <MenuSeparator />
        <MenuItem onSelect={running('close')}>Close terminal</MenuItem>
      </Menu>
    </>
  )
}
