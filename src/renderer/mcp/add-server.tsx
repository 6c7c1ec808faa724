import { useState, type ReactNode } from 'react'
import type { EditedFile } from '../settings/settings-store'
import { Button, Callout, TextArea, TextField, useAttempt } from '../ui'
import styles from './servers.module.css'
import { isAddress, typedServer } from './typed-server'

export function AddServer({ file, onDone }: { file: EditedFile; onDone: () => void }): ReactNode {
  const [typed, setTyped] = useState({ name: '', target: '', extras: '' })
  const { busy, error, attempt } = useAttempt()
  const isRemote = isAddress(typed.target)

  async function add(): Promise<void> {
    const name = typed.name.trim()
    if (!/^[A-Za-z0-9][\w-]*$/.test(name)) throw new Error('A name can hold letters, digits, - and _.')
    if (Object.hasOwn({ ...file.inherited.mcpServers, ...file.values.mcpServers }, name))
      throw new Error(`There is a server named ${name} already.`)
    await file.set(['mcpServers', name], typedServer(typed.target, typed.extras))
    onDone()
  }

  return (
    <form
      className={styles.form}
      aria-label="New server"
      onSubmit={(event) => {
        event.preventDefault()
        attempt(add)
      }}
    >
      <div className={styles.pair}>
        <TextField
          {...{ mono: true, showLabel: true, required: true, autoFocus: true }}
          label="Name"
          placeholder="browser"
          value={typed.name}
          onChange={({ target }) => setTyped({ ...typed, name: target.value })}
        />
        <TextField
          {...{ mono: true, showLabel: true, required: true }}
          label="Command or address"
          placeholder="npx -y some-server, or https://example.com/mcp"
          value={typed.target}
          onChange={({ target }) => setTyped({ ...typed, target: target.value })}
        />
      </div>
      <TextArea
        {...{ mono: true, showLabel: true }}
        label={isRemote ? 'Headers (optional)' : 'Variables (optional)'}
        placeholder={isRemote ? 'Authorization: Bearer ${MY_TOKEN}' : 'API_TOKEN=${MY_TOKEN}'}
        hint="One on each line. ${NAME} is read from your environment, which keeps a key out of the file."
        value={typed.extras}
        onChange={({ target }) => setTyped({ ...typed, extras: target.value })}
      />
      {error && <Callout tone="error">{error}</Callout>}
      <div className={styles.buttons}>
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" variant="primary" busy={busy}>
          {file.scope === 'user' ? 'Add to your settings' : 'Add to this project'}
        </Button>
      </div>
    </form>
  )
}
