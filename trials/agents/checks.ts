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
export function checksFor(agent) {
  const checks = {
    rightConversation,
    afterHerdrsResume,
    asLaunched,
    withoutTranscript,
    renamedFolder,
    forking,
    parkingGuards,
    parking,
    searching,
  }
  // pi does not fail to resume: it starts an empty conversation.
  return Object.entries(agent === 'pi' ? checks : { ...checks, failedResume })
}
