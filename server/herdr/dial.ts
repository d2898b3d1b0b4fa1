// herdr sleeps 100 ms if a request is not already there when it accepts the connection.
import { writeSync } from 'node:fs'
import { Socket, type SocketConstructorOpts } from 'node:net'
import { TokenBucket } from '../timing/token-bucket.js'

/** A connect takes about 0.04 ms, unless the scheduler ran herdr in the middle of it. */
const interruptedConnectMs = 0.1

/** Reading into one buffer, past Node's streams, saves a good part of what an idle server costs. */
const readBuffer = Buffer.alloc(64 * 1024)

/** Of one connection. The reserve takes in a snapshot of 4,000 panes, and beyond it a flood costs a fixed share of our time. */
const mostReads = { reserve: 32, perSecond: 40 }

/** Connects and writes the request so promptly that herdr finds it on its first read. `onBytes` must not keep them. */
export function dial(
  path: string,
  request: Buffer,
  redials: number,
  onBytes: (bytes: Buffer) => void,
): Socket {
  const reads = new TokenBucket(mostReads)
  const callback = (length: number) => {
    onBytes(readBuffer.subarray(0, length))
    reads.spend(1)
    const goesOn = reads.balance > 0
    if (!goesOn) setTimeout(() => socket.resume(), (-reads.balance * 1000) / mostReads.perSecond)
    return goesOn
  }
  const socket = new Socket({ onread: { buffer: readBuffer, callback } } as SocketConstructorOpts)
  const startedAt = performance.now()
  socket.connect(path)
  if (performance.now() - startedAt > interruptedConnectMs && redials > 0) {
    // Nothing was sent, so nothing can run twice.
    socket.on('error', () => undefined).destroy()
    return dial(path, request, redials - 1, onBytes)
  }
  const written = writeAtOnce(socket, request)
  if (written < request.length) socket.write(request.subarray(written))
  return socket
}

/** `socket.write` waits a turn of the event loop, though a Unix socket connects synchronously. */
function writeAtOnce(socket: Socket, request: Buffer): number {
  try {
    return writeSync((socket as unknown as { _handle: { fd: number } })._handle.fd, request)
  } catch {
    // The connection failed, which its error event will say.
    return 0
  }
}
