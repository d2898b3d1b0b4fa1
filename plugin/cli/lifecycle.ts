import { setTimeout as delay } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { InvalidArgumentError, type Command } from 'commander'
import { nobodyListens } from '../../common/errors.js'
import { tryFileLock } from '../../common/file-lock.js'
import { locate, type Locations } from '../../common/locations.js'
import { callInternal } from '../client/internal.js'
import { explained, ProblemError } from '../client/server.js'
import { serverProgram } from '../client/start-server.js'
import { createTransport } from '../client/transport.js'
import { addCommand, print, type CommonOptions } from './command.js'

const longestStopMs = 5000

function parsePort(text: string): string {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('Use a number from 0 to 65535.')
  return text
}

/** The lock outlasts the socket: it is free only when everything is on disk. */
async function untilStopped({ serverLock }: Locations): Promise<void> {
  const deadline = performance.now() + longestStopMs
  for (; performance.now() < deadline; await delay(20)) {
    const release = tryFileLock(serverLock)
    if (release) return release()
  }
  throw new Error('retrace is still running. A hook may have started it again.')
}

export function addLifecycleCommands(program: Command): void {
  addCommand(program, 'serve', 'run the server in the foreground')
    .option('--port <number>', 'also listen on this loopback port; 0 picks a free one', parsePort)
    .action(async ({ port, json }: CommonOptions & { port?: string }) => {
      // This process becomes the server, so that its pid, signals and exit status are the server's.
      const flags = [...(port ? ['--port', port] : []), ...(json ? ['--json'] : [])]
      process.argv = [process.execPath, serverProgram, ...flags]
      await import(pathToFileURL(serverProgram).href)
    })

  addCommand(program, 'stop', 'stop the server; the next hook or command starts it again').action(
    async (options: CommonOptions) => {
      const locations = locate()
      const response = await callInternal(
        createTransport(locations),
        'stop',
        {},
        { statesVersion: false },
      ).catch((error: unknown) => {
        // A server that is stopping already refuses the request.
        if (error instanceof ProblemError) return error
        if (nobodyListens(error)) return undefined
        throw explained(error, locations)
      })
      if (response) await untilStopped(locations)
      print(options, { stopped: Boolean(response) }, [
        response ? 'retrace has stopped.' : 'retrace is not running.',
      ])
    },
  )
}
