// Git Bash parses the command line that a Windows program gives it: it halves `\\`, and cuts an argument at 8,186
// characters. Its environment arrives whole, and so do the arguments that one bash gives another.

/** A variable holds at most 32,767 UTF-16 units on Windows, and a character may take two. */
const PARTS = /[^]{1,16000}/gu

export interface RelayedCommand {
  /** For the first bash. */
  env: Record<string, string>
  /** Begins that bash's script. It makes the command the script's first argument, and leaves no variable behind. */
  receive: string
}

export function relayCommand(command: string): RelayedCommand {
  const env = Object.fromEntries((command.match(PARTS) ?? ['']).map((part, index) => [`STET_COMMAND_${index}`, part]))
  const names = Object.keys(env)
  return { env, receive: `set -- "${names.map((name) => `\${${name}-}`).join('')}" "$@"; unset ${names.join(' ')};` }
}

/** Runs what is in `$1`. The bash that Stet starts on Windows is only a launcher, and `$BASH` is the real one. */
export const RUN_RELAYED = '"$BASH" --norc -c "$1" bash'
