import type { Key } from 'node:readline'
import { messageOf } from '../../../common/errors.js'
import { withTilde } from '../../../common/picker/entries.js'
import { fittingKeys } from '../../../common/picker/keys.js'
import type { Frame } from '../../../common/picker/screen.js'
import { bold, dim, fitted, gapAfter } from '../../../common/picker/style.js'
import { widthOf } from '../../../common/width.js'
import type { Schemas, SlimClient } from '../../client/client.js'
import { headingOf } from '../../present/text/messages.js'
import { marked, painted, plainRows, textOf } from '../../present/text/rows.js'
import { factsOf } from '../../present/text/wording.js'
import { isEnter, isEscape } from '../../ui/keyboard.js'
import { matchedWords, patternOf } from '../matched-words.js'
import { QueryEditor } from '../query.js'
import type { Terminal } from '../terminal.js'
import { Document, type TextItem, type Side, type RowOfItem, type TextAddress } from './document.js'

export interface Reading extends TextAddress {
  /** What was typed in the picker. */
  query: string
  hit?: Schemas['SearchHit']
  /** What Enter does, if anything. */
  verb?: string
  /** The key that goes on to the next unread thing, if that opened it. */
  nextKey?: string
}

/** The next page is fetched when so few items are left before it. */
const fewItems = 15

/** A whole conversation or output, in the picker's place. */
export class Reader {
  readonly #document: Document
  #top?: RowOfItem
  #pattern: RegExp
  #match?: RowOfItem
  /** While the user types what to find. */
  #finding?: QueryEditor
  /** Takes the place of the keys until the next one. */
  #notice = ''
  /** The sides on which a page is on its way, or has failed. */
  readonly #asked = new Set<Side>()

  constructor(
    client: SlimClient,
    private readonly terminal: Terminal,
    private readonly reading: Reading,
    private readonly redraw: () => void,
  ) {
    this.#document = new Document(client, reading)
    this.#pattern = patternOf(matchedWords(reading.query, reading.hit))
  }

  get #height(): number {
    return Math.max(1, this.terminal.size.height - 3)
  }

  /** At the hit, else at the end. A command's output is read from its start. */
  async open(): Promise<void> {
    const [document, { hit }] = [this.#document, this.reading]
    const position = hit?.kind === 'conversation' && hit.matches.length > 0 ? hit.position : undefined
    await document.open({ around: position })
    document.look = { width: this.terminal.size.width }
    const { items, page } = document
    const item =
      hit?.kind === 'output'
        ? items.findLast(({ text }) => squeezed(text).includes(squeezed(hit.snippet)))
        : items.find((each) => each.position === position)
    if (item) this.#show(this.#matchIn(item) ?? { item, row: 0 })
    else this.#top = page?.kind === 'command' ? this.#first() : this.#last()
  }

  /** Returns how the user has left, if they have. */
  async press(key: Key): Promise<'back' | 'chosen' | 'closed' | undefined> {
    this.#notice = ''
    if (key.ctrl && key.name === 'c') return 'closed'
    const name = key.ctrl
      ? `^${key.name}`
      : key.sequence?.length === 1 && key.sequence > ' '
        ? key.sequence
        : key.name
    try {
      if (this.#finding) await this.#type(this.#finding, key)
      else if (isEscape(key) || name === 'q' || name === '^r') return 'back'
      else if (isEnter(key)) return this.reading.verb ? 'chosen' : undefined
      else await this.#act(name ?? '')
    } catch (error) {
      this.#notice = messageOf(error)
    }
    return undefined
  }

  frame(): Frame {
    const [document, { width, height }] = [this.#document, this.terminal.size]
    if (document.look.width !== width) this.#relayOut({ width })
    this.#keepScreenFull()
    const spots = []
    for (const spot of this.#top ? document.walk(this.#top, 1) : [])
      if (spots.push(spot) > this.#height) break
    const isAtEnd = spots.length <= this.#height && !document.has('later')
    const body = spots.slice(0, this.#height).map(({ item, row, shown }) => {
      const isCurrent = item === this.#match?.item && row === this.#match.row
      return painted(
        isCurrent
          ? marked(shown, this.#pattern, 'inverse')
          : marked(shown, this.#pattern, 'bold', 'underlined'),
      )
    })
    if (!this.#top)
      body.push(
        ...plainRows(
          document.page?.note ?? (document.has('earlier') ? 'Loading…' : 'It printed nothing.'),
          width,
          'at spaces',
        )
          .map(painted)
          .map(dim),
      )
    this.#fetchAhead(spots[0]?.item, spots.at(-1)?.item)

    const typed = this.#finding && fitted(`Find: ${this.#finding.text}`, width - 1)
    const rows = [
      this.#title(width),
      this.#rule(
        width,
        isAtEnd,
        spots.slice(0, 2).map(({ shown }) => textOf(shown)),
      ),
      ...Array.from({ length: this.#height }, (_, row) => body[row] ?? ''),
      typed ? `${typed}█` : this.#notice ? bold(fitted(this.#notice, width)) : dim(this.#keys(width)),
    ]
    return { rows: rows.slice(0, height) }
  }

  async #act(name: string): Promise<void> {
    const [document, page] = [this.#document, Math.max(1, this.#height - 1)]
    const down = { down: 1, j: 1, '^n': 1, '^j': 1, pagedown: page, space: page, '^d': page >> 1 }[name]
    const up = { up: 1, k: 1, '^p': 1, '^k': 1, pageup: page, b: page, '^u': page >> 1 }[name]
    if ((down ?? up) && this.#top) this.#top = document.moved(this.#top, down ?? -(up ?? 0))
    else if (name === 'n' || name === 'N') await this.#find(name === 'n' ? 1 : -1)
    else if (name === '/') this.#finding = new QueryEditor()
    else if (name === 't') this.#relayOut({ unfoldsTools: !document.look.unfoldsTools })
    else if (name === 'g' || name === 'home') {
      if (document.has('earlier')) await this.terminal.waitFor(document.open({ from: '0' }))
      ;[this.#top, this.#match] = [this.#first(), undefined]
    } else if (name === 'G' || name === 'end') {
      // Its agent or its command may have gone on meanwhile.
      await this.terminal.waitFor(document.open())
      ;[this.#top, this.#match] = [this.#last(), undefined]
    }
  }

  async #type(editor: QueryEditor, key: Key): Promise<void> {
    if (!isEscape(key) && !isEnter(key)) return void editor.press(key)
    this.#finding = undefined
    if (isEscape(key) || !editor.text.trim()) return
    ;[this.#pattern, this.#match] = [patternOf([editor.text.trim()]), undefined]
    // The reader opens at the end, where all that there is to find lies above.
    if (!(await this.#find(1)) && !(await this.#find(-1))) this.#notice = 'No match.'
  }

  /** Fetches pages until one has a match, or a key is pressed. Returns false if it has come to the end. */
  async #find(step: 1 | -1): Promise<boolean> {
    const [document, side] = [this.#document, step > 0 ? 'later' : 'earlier'] as const
    this.#keepScreenFull()
    if (!this.#top) return false
    const [top, bottom] = [this.#top, document.moved(this.#top, this.#height - 1)]
    const order = (a: RowOfItem, b: RowOfItem) =>
      document.indexOf(a.item) - document.indexOf(b.item) || a.row - b.row
    const isInSight = (spot: RowOfItem) => order(top, spot) <= 0 && order(spot, bottom) <= 0
    const current = this.#match && isInSight(this.#match) ? this.#match : undefined
    let from = current ? { ...current, row: current.row + step } : step > 0 ? top : bottom
    for (;;) {
      for (const spot of document.walk(from, step, (item) => this.#mayMatch(item)))
        if (textOf(spot.shown).search(this.#pattern) >= 0) {
          if (isInSight(spot)) this.#match = spot
          else this.#show(spot)
          this.#notice = ''
          return true
        }
      this.#notice = `No match ${step > 0 ? 'below' : 'above'}.`
      const edge = document.items.at(step > 0 ? -1 : 0)
      if (!edge || !document.has(side)) return false
      this.#notice = 'Searching…   any key stops'
      this.redraw()
      await document.extend(side)
      if (this.terminal.hasKeys) {
        this.terminal.dropKeys()
        this.#notice = ''
        return true
      }
      from = { item: edge, row: step > 0 ? Infinity : -1 }
    }
  }

  #mayMatch({ text, tools = [] }: TextItem): boolean {
    const calls = this.#document.look.unfoldsTools ? tools.map(({ name, input }) => `${name} ${input}`) : []
    return [text, ...calls].some((each) => each.search(this.#pattern) >= 0)
  }

  /** The row that has most of the words. If they are only in its calls, those are unfolded. */
  #matchIn(item: TextItem): RowOfItem | undefined {
    if (!this.#mayMatch(item) && item.tools) this.#relayOut({ unfoldsTools: true })
    const counts = this.#document.rowsOf(item).map((row) => new Set(textOf(row).match(this.#pattern)).size)
    const most = counts.reduce((most, count) => Math.max(most, count), 0)
    return most > 0 ? { item, row: counts.indexOf(most) } : undefined
  }

  #show(spot: RowOfItem): void {
    this.#match = spot
    this.#top = this.#document.moved(spot, -Math.floor(this.#height / 3))
  }

  #first(): RowOfItem | undefined {
    const [item] = this.#document.items
    return item && { item, row: 0 }
  }

  #last(): RowOfItem | undefined {
    const item = this.#document.items.at(-1)
    return item && { item, row: Math.max(0, this.#document.rowsOf(item).length - 1) }
  }

  #keepScreenFull(): void {
    if (!this.#top) return
    const bottom = this.#document.moved(this.#top, this.#height - 1)
    this.#top = this.#document.moved(bottom, 1 - this.#height)
  }

  /** The same item stays at the top. */
  #relayOut(change: { width?: number; unfoldsTools?: boolean }): void {
    const document = this.#document
    const lengthOf = ({ item }: RowOfItem) => document.rowsOf(item).length
    const share = this.#top && change.width ? this.#top.row / (lengthOf(this.#top) || 1) : undefined
    document.look = { ...document.look, ...change }
    this.#match = undefined
    if (this.#top) {
      const row = share === undefined ? this.#top.row : Math.floor(share * lengthOf(this.#top))
      this.#top = { item: this.#top.item, row: Math.max(0, Math.min(row, lengthOf(this.#top) - 1)) }
    }
  }

  #fetchAhead(first?: TextItem, last?: TextItem): void {
    const document = this.#document
    const left = {
      earlier: first ? document.indexOf(first) : 0,
      later: last ? document.items.length - document.indexOf(last) : 0,
    }
    for (const side of ['earlier', 'later'] as const) {
      if (left[side] >= fewItems || !document.has(side) || this.#asked.has(side)) continue
      this.#asked.add(side)
      document.extend(side).then(
        () => {
          this.#asked.delete(side)
          this.#top ??= this.#last()
          this.redraw()
        },
        (error: unknown) => {
          this.#notice = messageOf(error)
          this.redraw()
        },
      )
    }
  }

  #title(width: number): string {
    const { page } = this.#document
    const title = fitted(page?.title ?? '', width)
    const facts = page ? [...factsOf(page), ...(page.cwd ? [withTilde(page.cwd)] : [])] : []
    return bold(title) + dim(fitted(facts.map((fact) => ` · ${fact}`).join(''), width - widthOf(title)))
  }

  /** Says whose turn the screen begins in, and where in the text it is. */
  #rule(width: number, isAtEnd: boolean, firstRows: string[]): string {
    const [document, { item, row = 0 } = {}] = [this.#document, this.#top]
    const index = item ? document.indexOf(item) : 0
    const isAtStart = index === 0 && row === 0 && !document.has('earlier')
    const heading = item && textOf(headingOf(item, document.page?.agent))
    const where =
      item?.speaker === 'output'
        ? `line ${index + 1} of ${document.items.length}`
        : heading && !firstRows.includes(heading) && heading
    const more = `${isAtStart ? '' : '↑'}${isAtEnd ? '' : '↓'}`
    const [start, end] = [
      fitted(where ? `── ${where} ` : '', width - 10),
      fitted(more && ` ${more} more`, width),
    ]
    return dim(start + gapAfter(start + end, width).replaceAll(' ', '─') + end)
  }

  #keys(width: number): string {
    const { items, look } = this.#document
    const { verb, nextKey } = this.reading
    return fittingKeys(width, [
      [verb && `enter ${verb}`, 0],
      [nextKey && `${nextKey} next`, 0],
      ['↑↓ scroll', 4],
      [this.#pattern.source !== patternOf([]).source && 'n N matches', 1],
      ['/ find', 3],
      [items.some(({ tools }) => tools) && (look.unfoldsTools ? 't fold' : 't tools'), 2],
      ['g G start, end', 5],
      ['esc back', 0],
    ])
  }
}

/** A snippet may be cut, and has one space for several. */
const squeezed = (text: string) => text.replace(/[\s…]+/g, '')
