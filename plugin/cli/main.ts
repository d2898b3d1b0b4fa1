import { Command, CommanderError } from 'commander'
import { codeOf, messageOf } from '../../common/errors.js'
import { version } from '../../common/release.js'
import { printable } from '../../common/text.js'
import { ProblemError } from '../client/server.js'
import { addAgentCommands } from './agents.js'
import { Misuse, print, type CommonOptions } from './command.js'
import { addConversationCommands } from './conversations.js'
import { addExamples } from './examples.js'
import { addForgetCommand } from './forget.js'
import { addHistoryCommands } from './history.js'
import { addHostCommands } from './hosts.js'
import { addImportCommands } from './imports.js'
import { addLifecycleCommands } from './lifecycle.js'
import { addOfferCommands } from './offers.js'
import { addReopenCommands } from './reopen.js'
import { addRestoreCommand } from './restore.js'
import { addSaveCommands } from './saves.js'
import { addSearchCommands } from './search.js'
import { addSetupCommands } from './setup.js'
import { addShowCommands } from './show.js'
import { addStatusCommands } from './status.js'
import { addTabCommands } from './tabs.js'
import { addUnreadCommands } from './unread.js'

let options: CommonOptions = {}

const program = new Command('retrace')
  .description('The memory of herdr: go back to where you were.')
  .version(version)
  .exitOverride()
  // Every command has options, and saying so would leave the descriptions no room.
  .configureHelp({
    subcommandTerm: (command) => `${command.name()} ${command.usage()}`.replace(' [options]', ''),
  })
  .hook('preAction', (_program, command) => void (options = command.opts()))

const groups = {
  'Going back:': [addHistoryCommands, addSearchCommands, addShowCommands, addUnreadCommands],
  'Bringing back:': [
    addReopenCommands,
    addRestoreCommand,
    addOfferCommands,
    addSaveCommands,
    addForgetCommand,
  ],
  'Tools and agents:': [addTabCommands, addConversationCommands, addAgentCommands],
  'From elsewhere:': [addHostCommands, addImportCommands],
  'retrace itself:': [addStatusCommands, addSetupCommands, addLifecycleCommands],
}
for (const [heading, adders] of Object.entries(groups))
  for (const add of adders) add(program.commandsGroup(heading))
program.helpCommand('help [command]', "show a command's options and examples")
addExamples(program)

// A reader such as `head` may leave before we are done.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1))

await program.parseAsync().catch((error: unknown) => {
  // Commander has already printed its own errors.
  if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : 2)
  if (options.json)
    print(options, error instanceof ProblemError ? error.problem : { detail: messageOf(error) }, [])
  console.error(`retrace: ${printable(messageOf(error))}`)
  process.exitCode = error instanceof Misuse ? 2 : 1
})
