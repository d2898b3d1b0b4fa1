import { resolve } from 'node:path'
import { messageOf } from '../../common/errors.js'
import { bodyOf, type Client, type Schemas } from '../client/client.js'
import { entryOfHit, type Entry } from './entries.js'

export interface Answer {
  entries: Entry[]
  notes: string[]
}

/** A text that is only typed past is not asked about. */
const settleMs = 40
const asked = { kind: 'command,output,conversation', limit: '45', context: '8' }

/** Asks the server for commands, output and conversations. This host answers first, since another may be slow. */
export class TextSearch {
  /** This host has not answered for the present text yet. */
  isWaiting = false
  #text = ''
  /** Counts the texts, so that an answer for an earlier one is dropped. */
  #round = 0
  #timer?: NodeJS.Timeout
  #isAsking = false

  constructor(
    private readonly client: Client,
    private readonly onAnswer: (answer: Answer) => void,
  ) {}

  find(text: string): void {
    this.#text = text
    this.#round += 1
    this.isWaiting = /[\p{L}\p{N}]/u.test(text)
    clearTimeout(this.#timer)
    if (this.isWaiting) this.#timer = setTimeout(() => void this.#askInTurn(), settleMs)
  }

  /** One question at a time, or the server would work through every text that was typed. */
  async #askInTurn(): Promise<void> {
    if (this.#isAsking || !this.isWaiting) return
    const round = this.#round
    this.#isAsking = true
    const here = await this.#ask('here')
    this.#isAsking = false
    if (round !== this.#round) return this.#askInTurn()
    this.isWaiting = false
    this.onAnswer(here)
    const elsewhere = await this.#ask('hosts')
    if (round === this.#round) this.onAnswer(elsewhere)
  }

  async #ask(scope: 'here' | 'hosts'): Promise<Answer> {
    const socket = process.env.HERDR_SOCKET_PATH
    const query = { ...asked, q: this.#text, scope, herdrSocket: socket ? resolve(socket) : undefined }
    const { items, notes } = await bodyOf(this.client.GET('/v1/search', { params: { query } })).catch(
      (error: unknown): Schemas['SearchResult'] => ({ items: [], notes: [messageOf(error)] }),
    )
    return { entries: items.map(entryOfHit), notes }
  }
}
