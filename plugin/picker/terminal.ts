import type { Key } from 'node:readline'
import { codesFor, enterScreen, leaveScreen, type Frame, type Size } from '../../common/picker/screen.js'
import { isEscape, keyboard } from '../ui/keyboard.js'

const { stdin, stdout } = process

/** The whole screen and the keyboard, until the process exits. */
export class Terminal {
  /** Sees each key as it is pressed, and says whether it has used it up. */
  takesFirst?: (key: Key) => boolean
  readonly #keys: Key[] = []
  #wake?: () => void
  #painted: string[] = []
  #hasPainted = false
  #isWorking = false
  #isPasting = false

  constructor(onResize: () => void) {
    keyboard()
      .on('keypress', (_text, key: Key) => this.#receive(key))
      .on('end', () => process.exit())
    stdout.on('resize', () => {
      this.#painted = []
      onResize()
    })
    process.on('exit', () => stdout.write(leaveScreen))
  }

  get size(): Size {
    return { width: stdout.columns || 80, height: stdout.rows || 24 }
  }

  get hasKeys(): boolean {
    return this.#keys.length > 0
  }

  async nextKey(): Promise<Key> {
    for (;;) {
      const key = this.#keys.shift()
      if (key) return key
      await new Promise<void>((resolve) => (this.#wake = resolve))
    }
  }

  dropKeys(): void {
    this.#keys.length = 0
  }

  /** Esc still closes the picker meanwhile. What the server has begun, it finishes. */
  async waitFor<Result>(work: Promise<Result>): Promise<Result> {
    this.#isWorking = true
    return work.finally(() => (this.#isWorking = false))
  }

  /** Writes only the rows that have changed. */
  paint(frame: Frame): void {
    // Entering clears the screen, so the frame that the server drew stays until there is one to replace it.
    stdout.write((this.#hasPainted ? '' : enterScreen) + codesFor(frame, this.#painted))
    this.#hasPainted = true
    this.#painted = frame.rows
  }

  #receive(key: Key): void {
    if (key.name === 'paste-start' || key.name === 'paste-end')
      return void (this.#isPasting = key.name === 'paste-start')
    if (!this.#isPasting && this.takesFirst?.(key)) return
    if (this.#isWorking && !this.#isPasting && isEscape(key)) process.exit()
    // `plugin/launch` has made the terminal raw, so Enter is a carriage return and a line feed is Ctrl+J.
    if (key.name === 'enter' && stdin.isTTY) key = { ...key, name: 'j', ctrl: true }
    // Pasted text is never a command, whatever line ends or controls it holds.
    this.#keys.push(this.#isPasting ? { sequence: key.sequence?.replace(/\p{Cc}/gu, ' ') } : key)
    this.#wake?.()
  }
}
