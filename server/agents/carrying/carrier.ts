// What the server asks of its worker for carrying.
import { formOf } from '../reading/open.js'
import { openCopy } from '../reading/copies.js'
import { partsOf, type ConversationParts } from '../reading/parts.js'
import type { Landing, Origin } from './courier.js'
import { requireOwnNames } from './names.js'
import { partsInParcel, writeParcel } from './parcel.js'
import { putExport } from './put-export.js'
import { putFiles } from './put-files.js'

function open(origin: Origin): ConversationParts {
  if ('copy' in origin) return openCopy(origin.copy)
  if ('parcel' in origin)
    return { agent: origin.agent, sessionId: origin.sessionId, parts: partsInParcel(origin.parcel) }
  return partsOf(origin.transcript, origin.program)
}

/** Each call writes its drafts in a folder that the server makes and removes. */
export class Carrier {
  /** Returns the file or database that has it now. */
  put(drafts: string, origin: Origin, to: Landing): string {
    const conversation = open(origin)
    const transcript = requireOwnNames(conversation)
    const form = formOf(conversation.agent, transcript.name)
    if (form.kind === 'lines') return putFiles(conversation, transcript, form, to, drafts)
    if (transcript.name.endsWith('.export')) return putExport(conversation, transcript, to, drafts)
    throw new Error(`It is in a form that ${conversation.agent} no longer resumes.`)
  }

  pack(drafts: string, origin: Origin): string {
    return writeParcel(drafts, open(origin))
  }
}
