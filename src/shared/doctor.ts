/** What was found about one thing that Stet needs. */
export interface Finding {
  topic: 'machine' | 'settings' | 'window' | 'sandbox' | 'shell' | 'git' | 'language-server' | 'provider'
  name: string
  /** `limited`: Stet works, with less. `broken`: something that was set up, or that every task needs, does not work. */
  status: 'ok' | 'limited' | 'broken'
  detail: string
  cure?: string
}

/** It holds no secret. */
export interface Checkup {
  version: string
  system: string
  /** The log's path. */
  log: string
  findings: Finding[]
}

export interface Diagnostics extends Checkup {
  /** All of it and the end of the log, for a bug report. */
  text: string
}
