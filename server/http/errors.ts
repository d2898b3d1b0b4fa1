import { maxHeaderSize } from 'node:http'
import type { Socket } from 'node:net'
import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaValidationError } from 'fastify'
import { codeOf, messageOf } from '../../common/errors.js'
import { HerdrRefusal, HerdrUnavailable } from '../herdr/errors.js'
import { NotAnswering } from '../platform/outside/files.js'
import { ProgramTooSlow } from '../platform/outside/programs.js'
import { StorageError } from '../store/disk.js'
import { PartitionFull } from '../store/records-file.js'
import { ClosedFile } from '../store/stored-file.js'
import { bodyLimit, discardBody } from './bodies.js'
import { Problem } from './problem.js'

export function toProblem(error: unknown, limit = bodyLimit): Problem {
  if (error instanceof Problem) return error
  if (error instanceof HerdrUnavailable) return new Problem('partition_offline', error.message)
  if (error instanceof HerdrRefusal) return new Problem('herdr_refused', error.message)
  if (error instanceof NotAnswering) return new Problem('folder_unknown', error.message)
  if (error instanceof ProgramTooSlow) return new Problem('machine_busy', `${error.message} Try again.`)
  if (error instanceof ClosedFile) return new Problem('partition_offline', error.message)
  if (error instanceof PartitionFull) return new Problem('partition_full', error.message)
  if (error instanceof StorageError) return new Problem('storage_failed', error.message)

  const { statusCode = 500, validation, validationContext } = error as FastifyError
  if (validation?.[0])
    return new Problem('invalid_request', describeInvalid(validationContext, validation[0]))
  if (statusCode === 413) return new Problem('body_too_large', `The body is larger than ${limit} bytes.`)
  if (statusCode < 500) return new Problem('invalid_request', messageOf(error), statusCode)
  return new Problem('internal_error', 'retrace failed unexpectedly. Its log has the details.')
}

function describeInvalid(
  part = 'request',
  { instancePath, params, message }: FastifySchemaValidationError,
): string {
  const where = `${part}${instancePath.replaceAll('/', '.')}`
  if ('additionalProperty' in params)
    return `${where} has the unknown field ${JSON.stringify(params.additionalProperty)}.`
  if (Array.isArray(params.allowedValues))
    return `${where} must be one of ${params.allowedValues.join(', ')}.`
  return `${where} ${message}.`
}

export async function sendProblem(
  error: unknown,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<void> {
  const problem = toProblem(error, request.routeOptions.bodyLimit)
  if (problem.code === 'internal_error') request.log.error(error)
  if (problem.code === 'body_too_large') await discardBody(request)
  await reply.code(problem.status).type('application/problem+json').send(JSON.stringify(problem))
}

/** For what Node's parser refuses, before there is a request to reply to. */
export function refuseUnreadable(error: Error, socket: Socket): void {
  const problem =
    codeOf(error) === 'HPE_HEADER_OVERFLOW'
      ? new Problem('invalid_request', `The URL and headers are larger than ${maxHeaderSize} bytes.`, 431)
      : new Problem('invalid_request', `The request could not be read: ${error.message}.`)
  const body = JSON.stringify(problem)
  const head = [
    `HTTP/1.1 ${problem.status} ${problem.toJSON().title}`,
    'Content-Type: application/problem+json',
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ]
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`)
  socket.destroy()
}
