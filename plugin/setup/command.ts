import { createInterface } from 'node:readline'
import { locate, type Locations } from '../../common/locations.js'
import type { HookShell } from '../../common/shell-hooks.js'
import { printable } from '../../common/text.js'
import { print, type CommonOptions } from '../cli/command.js'
import { applyPlan, planLines } from './apply.js'
import { readUsableConfig } from './config-file.js'
import { updateJournal } from './journal.js'
import { planOf, planUndo, type SetupPlan } from './plan.js'
import type { SetupRow, Situation } from './row.js'
import { choose } from './screen.js'
import { rowsFor } from './topics.js'

export type SetupOptions = CommonOptions & {
  yes?: boolean
  all?: boolean
  mcp?: boolean
  undo?: boolean
  dryRun?: boolean
  print?: boolean
  /** `true` stands for the shell of herdr's panes. */
  shell?: HookShell | true
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await new Promise<string | undefined>((resolve) =>
    terminal.on('close', () => resolve(undefined)).question(`\n${question} [y/N] `, resolve),
  )
  // Ctrl+C and Ctrl+D leave the cursor after the question.
  if (answer === undefined) console.error()
  terminal.close()
  return /^y(es)?$/i.test(answer?.trim() ?? '')
}

/** On the terminal's other screen, so that what the user had there comes back. */
async function chooseInTerminal(situation: Situation, rows: SetupRow[]): Promise<boolean> {
  process.stdout.write('\x1b[?1049h')
  try {
    return await choose(situation, rows)
  } finally {
    process.stdin.setRawMode(false)
    process.stdout.write('\x1b[?25h\x1b[?1049l')
  }
}

function decline(locations: Locations): void {
  updateJournal(locations)
  console.log('Nothing was changed.')
}

export async function setUp(options: SetupOptions): Promise<void> {
  const locations = locate()
  const { yes, all, undo, dryRun, json, shell, mcp } = options
  if (undo) return carryOut(locations, await planUndo(locations), options)

  const situation = { locations, config: await readUsableConfig(locations), shell, mcp }
  const asks = !(yes ?? dryRun ?? json ?? options.print) && process.stdin.isTTY && process.stdout.isTTY
  const rows = await rowsFor(situation, asks || all ? 'all' : 'basic')
  if (asks && !(await chooseInTerminal(situation, rows))) return decline(locations)
  await carryOut(locations, planOf(situation, rows), asks ? { ...options, yes: true } : options)
}

async function carryOut(locations: Locations, plan: SetupPlan, options: SetupOptions): Promise<void> {
  if (options.print) return void process.stdout.write(plan.configText)

  const shown = { steps: plan.steps, notes: plan.notes }
  if (plan.steps.length === 0) return print(options, { outcome: 'nothing', ...shown }, planLines(plan))
  const cannotAsk = !options.yes && (options.json || !process.stdin.isTTY)
  if (options.dryRun || cannotAsk || !options.json)
    print(options, { outcome: 'planned', ...shown }, planLines(plan))
  if (options.dryRun) return
  if (cannotAsk) {
    console.error('retrace: Nothing was changed, as there is no terminal to ask on. Add --yes, or --dry-run.')
    return void (process.exitCode = 2)
  }
  if (!options.yes && !(await confirm('Make these changes?'))) return decline(locations)

  const { done, toDo, failures } = await applyPlan(locations, plan)
  const isComplete = failures.length + toDo.length === 0
  print(options, { outcome: isComplete ? 'done' : 'incomplete', ...shown, done, toDo, failures }, [
    '',
    ...done,
    ...toDo,
    ...(isComplete && !options.undo ? ['Done. "retrace setup --undo" takes it back.'] : []),
  ])
  for (const failure of failures) console.error(`retrace: ${printable(failure)}`)
  if (failures.length > 0) process.exitCode = 1
}
