import { Check, CircleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { ClosedProjectError, onProjectChange } from '../shown-project'
import { Button } from './button'
import { messageOf } from './format'
import styles from './toasts.module.css'

interface Toast {
  message: string
  isError: boolean
  action?: { label: string; run: () => void }
}

const MOST_SHOWN = 3
const useToasts = create<Toast[]>(() => [])

// An error stays, since it may be about the closing itself.
onProjectChange(() => useToasts.setState((toasts) => toasts.filter(({ isError }) => isError), true))

const dismiss = (toast: Toast): void => useToasts.setState((toasts) => toasts.filter((other) => other !== toast), true)

function show(toast: Toast, milliseconds: number): void {
  useToasts.setState(
    (toasts) => [...toasts.filter(({ message }) => message !== toast.message), toast].slice(-MOST_SHOWN),
    true,
  )
  setTimeout(() => dismiss(toast), milliseconds)
}

/** Confirms something that was done, for a few seconds. */
export function showToast(message: string, action?: Toast['action']): void {
  show({ message, isError: false, action }, action ? 10_000 : 4000)
}

export function showError(error: unknown): void {
  if (!(error instanceof ClosedProjectError)) show({ message: messageOf(error), isError: true }, 20_000)
}

export function Toasts(): ReactNode {
  const toasts = useToasts()
  return (
    <div className={styles.toasts} aria-live="polite" data-toasts>
      {toasts.map((toast) => (
        <div key={toast.message} className={styles.toast} role={toast.isError ? 'alert' : 'status'}>
          {toast.isError ? <CircleAlert className={styles.error} /> : <Check />}
          <p className={styles.message}>{toast.message}</p>
          {toast.action && (
            <Button
              size="sm"
              onClick={() => {
                dismiss(toast)
                toast.action?.run()
              }}
            >
              {toast.action.label}
            </Button>
          )}
          <Button variant="ghost" size="sm" icon={X} aria-label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  )
}
