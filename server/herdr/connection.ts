import type { Socket } from 'node:net'
import { StringDecoder } from 'node:string_decoder'
import { Check } from 'typebox/schema'
import { dial } from './dial.js'
import { HerdrRefusal, HerdrUnavailable } from './errors.js'
import { FailureSchema } from './wire.js'

/** A healthy herdr can block for 3 s while it closes panes that ignore signals. */
const deadlineMs = 4000
/** Over all connections to one herdr. A snapshot of 1,000 panes is about 0.5 MB. */
const mostUnfinishedCharacters = 8 * 1024 * 1024
const mostRedials = 4

export type HerdrMessage = Record<string, unknown>

export interface Stream {
  /** Gets the lines after the answer, and ends the stream by throwing. */
  onLines(lines: string[]): void
  onEnd(reason: Error): void
}

/** The connections to one herdr, which takes one request on each. */
export class Connections {
  readonly #path: string
  readonly #open = new Set<Socket>()
  #unfinished = 0

  constructor(path: string) {
    this.#path = path
  }

  closeAll(): void {
    for (const socket of this.#open) socket.destroy()
  }

  /** The first line is the answer. Nothing more may be written to a stream: that would end it. */
  request(method: string, params: object, { routine, stream }: { routine?: boolean; stream?: Stream } = {}) {
    return new Promise<unknown>((resolve, reject) => {
      let isAnswered = false
      let failure: Error | undefined
      const request = Buffer.from(`${JSON.stringify({ id: 'retrace', method, params })}\n`)
      const socket = this.#dial(request, routine ? 0 : mostRedials, (lines) => {
        if (isAnswered) return stream?.onLines(lines.split('\n'))
        const [answer = ''] = lines.split('\n', 1)
        resolve(resultIn(method, answer))
        isAnswered = true
        clearTimeout(deadline)
        if (!stream) socket.destroy()
        else if (lines !== answer) stream.onLines(lines.slice(answer.length + 1).split('\n'))
      })
      const giveUp = () => socket.destroy(new Error(`no reply within ${deadlineMs / 1000} s`))
      const deadline = setTimeout(giveUp, deadlineMs)
      socket.on('error', (error) => (failure = error))
      socket.on('close', () => {
        clearTimeout(deadline)
        if (isAnswered) stream?.onEnd(failure ?? new HerdrUnavailable('herdr ended its event stream.'))
        else reject(this.#explain(method, failure))
      })
    })
  }

  /** `onLines` gets whole lines, without the last line break. What it throws becomes the socket's error. */
  #dial(request: Buffer, redials: number, onLines: (lines: string) => void): Socket {
    const decoder = new StringDecoder()
    let partial = ''
    const keep = (text: string) => {
      this.#unfinished += text.length - partial.length
      partial = text
    }
    const socket = dial(this.#path, request, redials, (bytes) => {
      const text = decoder.write(bytes)
      const end = text.includes('\n') ? text.lastIndexOf('\n') : -1
      const lines = partial + text.slice(0, Math.max(0, end))
      keep(end < 0 ? partial + text : text.slice(end + 1))
      try {
        if (end >= 0 && !socket.destroyed) onLines(lines)
        if (partial && this.#unfinished > mostUnfinishedCharacters)
          throw new Error('it sent a line that never ends')
      } catch (error) {
        keep('')
        socket.destroy(error as Error)
      }
    })
    this.#open.add(socket)
    return socket.on('close', () => {
      keep('')
      this.#open.delete(socket)
    })
  }

  #explain(method: string, cause?: Error): Error {
    if (cause instanceof HerdrRefusal || cause instanceof HerdrUnavailable) return cause
    const reason = cause?.message ?? 'it closed the connection'
    return new HerdrUnavailable(`herdr at ${this.#path} did not answer ${method}: ${reason}`, { cause })
  }
}

/** Throws herdr's refusal. A line that is no JSON object reads as an empty one. */
export function messageIn(method: string, line: string): HerdrMessage {
  const message = parseObject(line)
  if (!message.error || !Check(FailureSchema, message)) return message
  const refusal = new HerdrRefusal(method, message.error)
  throw ['server_unavailable', 'timeout'].includes(refusal.code)
    ? new HerdrUnavailable(refusal.message)
    : refusal
}

function resultIn(method: string, line: string): unknown {
  const { result } = messageIn(method, line)
  if (!result) throw new Error('it sent a line that is no answer')
  return result
}

function parseObject(line: string): HerdrMessage {
  try {
    // A parse that throws is slow, and a flood of half lines would add that up.
    return line.startsWith('{') && line.trimEnd().endsWith('}') ? (JSON.parse(line) as HerdrMessage) : {}
  } catch {
    return {}
  }
}
