import { createBirpc } from 'birpc'
import { codeOf, messageOf } from '../../common/errors.js'

/** In a worker: answers the server's calls with the methods of one object, until the server lets go. */
export function serveCalls(make: () => object): void {
  let job: object | undefined
  const run = async (method: string, args: unknown[]) => {
    job ??= make()
    return (Reflect.get(job, method) as (...args: unknown[]) => unknown).apply(job, args)
  }
  process.umask(0o077)
  // At a shutdown the server is signalled too, and still has its last lines to write.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => undefined)
  createBirpc(
    {},
    {
      post: (message) => process.send?.(message, () => undefined),
      on: (listener) => process.on('message', listener),
      resolver:
        (method) =>
        (...args) =>
          run(method, args),
      // An error would lose its message and its code as JSON.
      serialize: (reply: { e?: unknown }) =>
        reply.e ? { ...reply, e: { message: messageOf(reply.e), code: codeOf(reply.e) } } : reply,
    },
  )
}
