import { ProblemError } from '../client/client.js'

/** Why a conversation from another host needs to be told its folder. Any other failure is passed on. */
export function folderQuestionIn(error: unknown): string {
  if (!(error instanceof ProblemError) || error.problem.code !== 'directory_missing') throw error
  return error.message.replace(/ Give [^.]* with --cwd\.$/, '')
}
