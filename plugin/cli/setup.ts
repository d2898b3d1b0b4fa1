import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Argument, Option, type Command } from 'commander'
import { packageRoot } from '../../common/release.js'
import { hookShells, hookText, type HookShell } from '../../common/shell-hooks.js'
import type { SetupOptions } from '../setup/command.js'
import type * as Bundle from '../setup/main.js'
import { addCommand, type CommonOptions } from './command.js'

const load = async () =>
  (await import(pathToFileURL(join(packageRoot, 'dist/setup.js')).href)) as typeof Bundle

export function addSetupCommands(program: Command): void {
  addCommand(program, 'setup', 'choose keys, the shell hook and what comes back after a reboot')
    .option('-y, --yes', 'do not ask: add the keys and the command, and let retrace resume agents')
    .addOption(
      new Option('--all', "also the shell hook, agents' integrations and output on disk").conflicts('undo'),
    )
    .addOption(
      new Option('--shell [name]', "also the shell hook; default: for the shell of herdr's panes")
        .choices(hookShells)
        .conflicts('undo'),
    )
    .addOption(
      new Option('--mcp', "also let agents search and read; that goes to their model's provider").conflicts(
        'undo',
      ),
    )
    .option('--undo', 'take back what setup did')
    .option('--dry-run', 'show what would change, and do nothing')
    .addOption(new Option('--print', "print herdr's config as it would be, and do nothing").conflicts('json'))
    .action(async (options: SetupOptions) => (await load()).setUp(options))

  addCommand(program, 'shell-init', 'print the shell hook, for a profile that you keep yourself')
    .addArgument(new Argument('<shell>').choices(hookShells))
    .action((shell: HookShell, { json }: CommonOptions) => {
      process.stdout.write(json ? `${JSON.stringify({ shell, hook: hookText(shell) })}\n` : hookText(shell))
    })

  addCommand(program, 'doctor', 'check the installation, with a fix for each finding').action(
    async (options: CommonOptions) => (await load()).examine(options),
  )
}
