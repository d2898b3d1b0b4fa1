import { withoutSshd } from '../../test/support/ssh.js'
import { traitsOf } from './accounts.js'
import { afterDeletion, forkInOtherAccount, otherAccount, otherHost } from './carrying.js'
import { parking, parkingGuards } from './parking.js'
import {
  afterHerdrsResume,
  asLaunched,
  failedResume,
  forking,
  renamedFolder,
  rightConversation,
  withoutTranscript,
} from './resuming.js'
import { searching } from './searching.js'

/** The same checks run with the real agents in the trial, and with their stand-ins in the tests. */
export function checksFor(program) {
  const { flags, integration, integrate, startsEmpty, carrying } = traitsOf(program)
  const checks = {
    rightConversation,
    afterHerdrsResume: (integration ?? integrate) && afterHerdrsResume,
    asLaunched,
    withoutTranscript,
    renamedFolder,
    forking: flags.fork && forking,
    parkingGuards,
    parking,
    searching,
    afterDeletion: carrying && afterDeletion,
    otherAccount: carrying && otherAccount,
    forkInOtherAccount: program === 'codex' && forkInOtherAccount,
    otherHost: carrying && !withoutSshd && otherHost,
    failedResume: !startsEmpty && failedResume,
  }
  return Object.entries(checks).filter(([, check]) => check)
}
