import { Worker, type MessagePort } from 'node:worker_threads'
import { readBatch, type Order, type Reading } from './batch.js'

/** Reading transcripts takes as long as indexing them, so the two go side by side. The thread runs this same program. */
export class ReadingThread {
  readonly #thread = new Worker(new URL(import.meta.url))
  readonly #waiting: ((readings: Reading[]) => void)[] = []

  /** A failure of the thread is left to end the process, which the server then reports. */
  constructor() {
    this.#thread.on('message', (readings: Reading[]) => this.#waiting.shift()?.(readings))
    // The process is to end when the server lets go, whatever is left to read.
    this.#thread.unref()
  }

  read(order: Order): Promise<Reading[]> {
    this.#thread.postMessage(order)
    return new Promise((resolve) => this.#waiting.push(resolve))
  }

  async stop(): Promise<void> {
    await this.#thread.terminate()
  }
}

export function serveAsReadingThread(port: MessagePort): void {
  port.on('message', (order: Order) => port.postMessage(readBatch(order)))
}
