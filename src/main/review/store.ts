import type { Database } from '../store/store'
import { UserError } from '../support/errors'
import type { FileUnderReview } from './file/file-under-review'
import type { Card, Review } from './records'

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS reviews (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL,
    status TEXT NOT NULL, saves INTEGER NOT NULL, is_told INTEGER NOT NULL, body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS reviews_by_conversation ON reviews (conversation, status);
  CREATE INDEX IF NOT EXISTS reviews_open ON reviews (position) WHERE status = 'open';
  CREATE INDEX IF NOT EXISTS reviews_untold ON reviews (conversation) WHERE NOT is_told;
  CREATE TABLE IF NOT EXISTS review_files (
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE, id INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (review, id)
  );
  CREATE TABLE IF NOT EXISTS cards (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL,
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE, body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS cards_by_conversation ON cards (conversation);
  CREATE INDEX IF NOT EXISTS cards_by_review ON cards (review);
  CREATE TABLE IF NOT EXISTS review_feedback (
    id INTEGER PRIMARY KEY, review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE, text TEXT NOT NULL
  )`

const IS_APPLIED = 'EXISTS (SELECT 1 FROM entry_tags WHERE tag = reviews.id)'

export interface ReviewParts {
  files?: FileUnderReview[]
  cards?: Card[]
}

/** The tables are the only record of a review, since another process may decide it too. */
export class ReviewStore {
  readonly #db: Database
  /** Of open reviews, so that a choice among thousands of files does not parse them all. */
  readonly #files = new Map<string, { saves: number; files: FileUnderReview[] }>()
  /** Its files are kept too, since a window still asks about a review that has just been decided. */
  #lastSettled: string | undefined

  constructor(db: Database) {
    this.#db = db
    db.exec(SCHEMA)
  }

  find(id: string): Review | undefined {
    return this.#reviews('id = ?', id)[0]
  }

  review(id: string): Review {
    const review = this.find(id)
    if (!review) throw new UserError('This change no longer exists.')
    return review
  }

  /** Oldest first, as are all lists here. Without a conversation, those of all. */
  openReviews(conversation?: string): Review[] {
    const where = `status = 'open' AND NOT ${IS_APPLIED}`
    return conversation === undefined
      ? this.#reviews(where)
      : this.#reviews(`conversation = ? AND ${where}`, conversation)
  }

  /** Those that were written by a process which did not live to say so. */
  appliedUnnoticed(): Review[] {
    return this.#reviews(`status = 'open' AND ${IS_APPLIED}`)
  }

  /** Its own, and those that its cards are part of. */
  reviewsOf(conversation: string): Review[] {
    return this.#reviews('conversation = ?1 OR id IN (SELECT review FROM cards WHERE conversation = ?1)', conversation)
  }

  /** Decided ones that the agent has not heard of. */
  untoldReviews(conversation: string): Review[] {
    return this.#reviews(`conversation = ? AND NOT is_told AND (status != 'open' OR ${IS_APPLIED})`, conversation)
  }

  setTold(id: string, isTold: boolean): void {
    this.#db.run('UPDATE reviews SET is_told = ? WHERE id = ?', [Number(isTold), id])
  }

  /** Words on an open draft, for the agent's next request. */
  addFeedback(review: string, text: string): void {
    this.#db.run('INSERT INTO review_feedback (review, text) VALUES (?, ?)', [review, JSON.stringify(text)])
  }

  feedbackOn(review: string): { id: number; text: string }[] {
    const sql = 'SELECT id, text FROM review_feedback WHERE review = ? ORDER BY id'
    const rows = this.#db.all<{ id: number; text: string }>(sql, [review])
    return rows.map(({ id, text }) => ({ id, text: JSON.parse(text) as string }))
  }

  removeFeedback(feedback: { id: number }[]): void {
    for (const { id } of feedback) this.#db.run('DELETE FROM review_feedback WHERE id = ?', [id])
  }

  conversations(): string[] {
    const rows = this.#db.all<{ conversation: string }>('SELECT DISTINCT conversation FROM cards')
    return rows.map(({ conversation }) => conversation)
  }

  files({ id, saves, status }: Review): FileUnderReview[] {
    const known = this.#files.get(id)
    if (known?.saves === saves) return known.files
    const files = this.#bodies<FileUnderReview>('SELECT body FROM review_files WHERE review = ? ORDER BY id', id)
    if (status === 'open') this.#files.set(id, { saves, files })
    return files
  }

  card(id: string): Card {
    const [card] = this.#bodies<Card>('SELECT body FROM cards WHERE id = ?', id)
    if (!card) throw new UserError('This card no longer exists.')
    return card
  }

  cards(of: 'conversation' | 'review', id: string): Card[] {
    return this.#bodies(`SELECT body FROM cards WHERE ${of} = ? ORDER BY position`, id)
  }

  /** All or nothing. `files` is the whole list, of which only new objects are written. A new review has no saves. */
  save(review: Review, { files, cards = [] }: ReviewParts = {}): Review {
    const saved = { ...review, saves: review.saves + 1 }
    const { id, conversation, status, saves } = saved
    const known = files ? this.files(review) : this.#files.get(id)?.saves === review.saves && this.files(review)
    this.#db.transaction(() => {
      const { changes } = this.#db.run(
        `INSERT INTO reviews (id, conversation, status, saves, is_told, body) VALUES (?1, ?2, ?3, ?4, 1, ?5)
         ON CONFLICT (id) DO UPDATE SET conversation = ?2, status = ?3, saves = ?4, body = ?5 WHERE saves = ?4 - 1`,
        [id, conversation, status, saves, JSON.stringify(saved)],
      )
      if (changes === 0)
        throw new UserError('Another Stet process changed this just now, so nothing was done. Look again.')
      if (files) this.#saveFiles(id, known || [], files)
      for (const card of cards) this.saveCard(card)
    })
    const present = files ?? known
    if (status !== 'open' && this.#lastSettled !== id) {
      if (this.#lastSettled !== undefined) this.#files.delete(this.#lastSettled)
      this.#lastSettled = id
    }
    if (present) this.#files.set(id, { saves, files: present })
    else this.#files.delete(id)
    return saved
  }

  saveCard(card: Card): void {
    this.#db.run(
      `INSERT INTO cards (id, conversation, review, body) VALUES (?1, ?2, ?3, ?4)
       ON CONFLICT (id) DO UPDATE SET conversation = ?2, review = ?3, body = ?4`,
      [card.id, card.conversation, card.review, JSON.stringify(card)],
    )
  }

  /** With its files and its cards. */
  remove(id: string): void {
    this.#files.delete(id)
    this.#db.run('DELETE FROM reviews WHERE id = ?', [id])
  }

  removeCardsOf(conversation: string): void {
    this.#db.run('DELETE FROM cards WHERE conversation = ?', [conversation])
  }

  transaction<Result>(work: () => Result): Result {
    return this.#db.transaction(work)
  }

  #saveFiles(review: string, old: FileUnderReview[], files: FileUnderReview[]): void {
    const [unchanged, ids] = [new Set(old), new Set(files.map(({ id }) => id))]
    const gone = old.flatMap(({ id }) => (ids.has(id) ? [] : [id]))
    const insert = 'INSERT OR REPLACE INTO review_files VALUES (?, ?, ?)'
    const remove = 'DELETE FROM review_files WHERE review = ? AND id IN (SELECT value FROM json_each(?))'
    for (const file of files) if (!unchanged.has(file)) this.#db.run(insert, [review, file.id, JSON.stringify(file)])
    if (gone.length > 0) this.#db.run(remove, [review, JSON.stringify(gone)])
  }

  #reviews(where: string, ...parameters: string[]): Review[] {
    const sql = `SELECT body, ${IS_APPLIED} AS isApplied FROM reviews WHERE ${where} ORDER BY position`
    return this.#db.all<{ body: string; isApplied: number }>(sql, parameters).map(({ body, isApplied }) => {
      const review = JSON.parse(body) as Review
      return isApplied ? { ...review, status: 'applied' } : review
    })
  }

  #bodies<Body>(sql: string, parameter: string): Body[] {
    return this.#db.all<{ body: string }>(sql, [parameter]).map(({ body }) => JSON.parse(body) as Body)
  }
}
