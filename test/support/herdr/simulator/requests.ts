import { refuse } from './errors.js'
import { METHODS } from './methods/index.js'
import { checkParams } from './params.js'
import { movesClients } from './views.js'

/** Answers request lines, through whatever faults a test has put in the way. */
export class Requests {
  received = []
  #app
  #interceptors = []
  #stalls = new Set()

  constructor(app) {
    this.#app = app
  }

  /** The newest interceptor of a method runs first. */
  intercept(method, handler) {
    const interceptor = { method, handler }
    this.#interceptors.push(interceptor)
    return () => void (this.#interceptors = this.#interceptors.filter((each) => each !== interceptor))
  }

  stall() {
    let resume
    const stall = new Promise((resolve) => (resume = resolve))
    this.#stalls.add(stall)
    return () => {
      this.#stalls.delete(stall)
      resume()
    }
  }

  /** `isCurrent` says whether the run of herdr that took the request is still the one running. */
  async answer(line, socket, isCurrent) {
    let id = ''
    let subscriptions
    const send = (reply) => `${JSON.stringify({ id, ...reply })}\n`
    try {
      const request = parseRequest(line)
      this.received.push({ method: request.method, params: request.params })
      if (this.#app.quirks.echoesIdOfInvalidRequest) id = request.id
      const { method } = request
      if (!Object.hasOwn(METHODS, method))
        refuse('invalid_request', `invalid request: unknown variant \`${method}\``)
      checkParams(method, request.params)
      id = request.id

      const result = await this.#intercepted(method, request.params, async (params) => {
        // A stalled request still runs in the end, even if its client has given up.
        while (method !== 'ping' && this.#stalls.size > 0) await Promise.all(this.#stalls)
        if (!isCurrent()) refuse('server_unavailable', 'the server has stopped')
        if (method === 'events.subscribe') subscriptions = params.subscriptions
        return this.#app.turn(() => this.#run(method, params)) ?? { type: 'ok' }
      })
      if (subscriptions) this.#stream(socket, send({ result }), id, subscriptions)
      else socket.end(send({ result }))
    } catch (error) {
      socket.end(send({ error: { code: error.code ?? 'internal_error', message: error.message ?? '' } }))
    }
  }

  #run(method, params) {
    const result = METHODS[method](this.#app, params)
    if (movesClients(method, params)) for (const { view } of this.#app.clients) view.follow()
    return result
  }

  #intercepted(method, params, handle) {
    const wrap =
      (next, { handler }) =>
      (given) =>
        handler(given, (changed = given) => next(changed))
    return this.#interceptors.filter((each) => each.method === method).reduce(wrap, handle)(params)
  }

  #stream(socket, acknowledgement, id, subscriptions) {
    if (socket.readableEnded) return void socket.end(acknowledgement)
    socket.write(acknowledgement)
    // Any further byte, or a half-close, ends a subscription.
    socket.on('data', () => socket.destroy()).on('end', () => socket.destroy())
    this.#app.events.subscribe(socket, id, subscriptions)
  }
}

function parseRequest(line) {
  try {
    // To herdr a null field is an absent one. Only a token's null means something: "clear it".
    const request = JSON.parse(line, (key, value) => {
      if (key === 'tokens' && value) return JSON.parse(line).params.tokens
      return value ?? undefined
    })
    if (typeof request.id !== 'string') throw new Error('`id` must be a string')
    return request
  } catch (error) {
    return refuse('invalid_request', `invalid request: ${error.message}`)
  }
}
