import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge, CoreEvent, Reply } from '../shared/contract'
import { CALL_CHANNEL, EVENT_CHANNEL } from '../shared/ipc'

const listeners = new Set<(event: CoreEvent) => void>()
ipcRenderer.on(EVENT_CHANNEL, (_sender, event: CoreEvent) => [...listeners].forEach((listener) => listener(event)))

const bridge: Bridge = {
  call: (name, input, project) => ipcRenderer.invoke(CALL_CHANNEL, name, input, project) as Promise<Reply>,
  subscribe(listener) {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  },
}

contextBridge.exposeInMainWorld('stet', bridge)
