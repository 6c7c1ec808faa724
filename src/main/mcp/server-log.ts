import { plainText } from '../terminal/capped-output'

const MOST_LINES = 500
const LONGEST_LINE = 2000
/** A shorter value, such as `true`, is no secret, and hiding it would garble the log. */
const SHORTEST_SECRET = 8

/** The last lines that a server wrote, and what happened to it. It is kept in memory only. */
export class ServerLog {
  readonly #secrets = new Map<string, string>()
  #lines: string[] = []
  #unfinished = ''

  constructor(private readonly onAdded: () => void) {}

  /** From now on `standIn` is shown in the secret's place. */
  keepSecret(secret: string, standIn: string): void {
    for (const line of secret.split(/\r?\n/)) if (line.length >= SHORTEST_SECRET) this.#secrets.set(line, standIn)
  }

  withoutSecrets(text: string): string {
    const longestFirst = [...this.#secrets].sort(([one], [other]) => other.length - one.length)
    return longestFirst.reduce((left, [secret, standIn]) => left.replaceAll(secret, () => standIn), text)
  }

  readonly add = (text: string): void => {
    const lines = this.withoutSecrets(plainText(text)).trimEnd().split('\n').slice(-MOST_LINES)
    this.#lines = [...this.#lines, ...lines.map((line) => line.slice(0, LONGEST_LINE))].slice(-MOST_LINES)
    this.onAdded()
  }

  /** For a stream. Only whole lines are added, since a piece may end inside a secret. */
  readonly addPiece = (piece: string): void => {
    const text = this.#unfinished + piece
    const end = text.lastIndexOf('\n') + 1
    this.#unfinished = text.slice(end, end + 4 * LONGEST_LINE)
    if (end > 0) this.add(text.slice(0, end))
  }

  endPieces(): void {
    if (this.#unfinished) this.addPiece('\n')
  }

  text(): string {
    return this.#lines.join('\n')
  }
}
