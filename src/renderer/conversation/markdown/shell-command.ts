const SHELLS = ['sh', 'bash', 'zsh', 'fish', 'shell', 'powershell', 'pwsh', 'cmd']
const SESSIONS = ['console', 'shell-session', 'shellsession']

/** What a code block would have a person type in a shell, if anything: without prompts and without output. */
export function shellCommandOf(code: string, language: string): string | undefined {
  if (![...SHELLS, ...SESSIONS].includes(language.toLowerCase())) return undefined
  const prompted = code.match(/^\$ (?:.*\\\n)*.*/gm)
  return (prompted?.map((line) => line.slice(2)).join('\n') ?? code).trim() || undefined
}
