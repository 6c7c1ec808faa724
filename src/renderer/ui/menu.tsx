import clsx from 'clsx'
import { Check, type LucideIcon } from 'lucide-react'
import { DropdownMenu, Popover as RadixPopover } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { Kbd } from './kbd'
import styles from './popup.module.css'

interface PopupProps {
  /** A Button or an IconButton. */
  trigger: ReactElement
  align?: 'start' | 'center' | 'end'
  children: ReactNode
}

export function Menu({ trigger, align = 'end', children }: PopupProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={styles.list}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            // An item that moved the focus, to a dialog or a field, keeps it there.
            if (document.activeElement !== document.body) event.preventDefault()
          }}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface MenuItemProps {
  icon?: LucideIcon
  keys?: string
  danger?: boolean
  disabled?: boolean
  onSelect: () => void
  children: ReactNode
}

export function MenuItem({ icon: Icon, keys, danger, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={clsx(styles.item, danger && styles.danger)} {...rest}>
      {Icon && <Icon />}
      <span className={clsx(styles.label, 'truncate')}>{children}</span>
      {keys && <Kbd keys={keys} plain />}
    </DropdownMenu.Item>
  )
}

interface MenuCheckboxProps {
  checked: boolean
  onChange: (checked: boolean) => void
  children: ReactNode
}

/** Leaves the menu open, so that several can be ticked. */
export function MenuCheckbox({ checked, onChange, children }: MenuCheckboxProps): ReactNode {
  return (
    <DropdownMenu.CheckboxItem
      className={styles.item}
      checked={checked}
      onCheckedChange={onChange}
      onSelect={(event) => event.preventDefault()}
    >
      <span className={styles.indicator}>{checked && <Check />}</span>
      {children}
    </DropdownMenu.CheckboxItem>
  )
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className={styles.separator} />
}

export function Popover({
  trigger,
  align = 'end',
  side,
  label,
  children,
}: PopupProps & { label: string; side?: 'top' | 'bottom' }): ReactNode {
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          className={styles.popover}
          aria-label={label}
          side={side}
          align={align}
          sideOffset={6}
          collisionPadding={8}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  )
}
