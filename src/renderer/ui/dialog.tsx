import clsx from 'clsx'
import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { useRef, useState, type ComponentProps, type ReactNode } from 'react'
import { Button } from './button'
import styles from './dialog.module.css'
import { isComposing } from './keys'

interface ModalProps extends ComponentProps<typeof Radix.Content> {
  onClose: () => void
}

type Field = HTMLInputElement | HTMLTextAreaElement

const isField = (target: EventTarget): target is Field =>
  target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement

const isUnsent = ({ form, value }: Field): boolean => Boolean(form?.isConnected) && value !== ''

/** A bare modal surface, open while it is mounted. It gives the focus back to where it came from. */
export function Modal({ onClose, className, ...rest }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement)
  const typedIn = useRef(new Set<Field>())
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.backdrop} data-modal>
          <Radix.Content
            className={clsx(styles.modal, className)}
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            onInput={({ target }) => isField(target) && typedIn.current.add(target)}
            onInteractOutside={(event) => {
              const isOnToast = event.target instanceof Element && event.target.closest('[data-toasts]')
              // A stray click must not lose a half-filled form.
              if (isOnToast || [...typedIn.current].some(isUnsent)) event.preventDefault()
            }}
            onCloseAutoFocus={(event) => {
              event.preventDefault()
              // The focus has fallen to the page, or to the dialog below this one, unless something has taken it.
              if (opener instanceof HTMLElement && document.activeElement?.contains(opener)) opener.focus()
            }}
            {...rest}
          />
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  )
}

interface DialogProps extends Omit<ModalProps, 'title'> {
  title: string
  description?: ReactNode
  /** 420, 560 and 820 pixels wide, or nearly the whole window. */
  size?: 'sm' | 'md' | 'lg' | 'full'
  /** The buttons, the main one last. */
  footer?: ReactNode
  /** The body has no padding and does not scroll: its content sees to both. */
  flush?: boolean
}

/** Open while it is mounted. The focus starts on an `autoFocus` child, or else on the dialog itself. */
export function Dialog({
  title,
  description,
  size = 'md',
  footer,
  flush,
  className,
  children,
  ...rest
}: DialogProps): ReactNode {
  return (
    <Modal
      className={clsx(styles[size], className)}
      onOpenAutoFocus={(event) => {
        event.preventDefault()
        if (event.target instanceof HTMLElement) event.target.focus()
      }}
      {...(description ? {} : { 'aria-describedby': undefined })}
      {...rest}
    >
      <div className={styles.header}>
        <Radix.Title className={styles.title}>{title}</Radix.Title>
        {description && <Radix.Description className={styles.description}>{description}</Radix.Description>}
      </div>
      {children && <div className={flush ? styles.flushBody : styles.body}>{children}</div>}
      {footer && <div className={styles.footer}>{footer}</div>}
      <Button className={styles.close} variant="ghost" size="sm" icon={X} aria-label="Close" onClick={rest.onClose} />
    </Modal>
  )
}
