import { createInterface } from 'node:readline'
import { locate, type Locations } from '../../common/locations.js'
import type { HookShell } from '../../common/shell-hooks.js'
import { printable } from '../../common/text.js'
import { print, type CommonOptions } from '../cli/command.js'
import { offeredResumeStep, resumePitch } from './agent-resume.js'
import { applyPlan, planLines } from './apply.js'
import { updateJournal } from './journal.js'
import { offeredOutputStep, outputPitch } from './output-on-disk.js'
import { planSetup, planUndo, type Plan } from './plan.js'
import { hookPitch, offeredHookStep, usersShell } from './shell-hook.js'

export type SetupOptions = CommonOptions & {
  yes?: boolean
  undo?: boolean
  dryRun?: boolean
  print?: boolean
  /** `true` stands for the user's own shell. */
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

export async function setUp(options: SetupOptions): Promise<void> {
  const locations = locate()
  const shell = options.shell === true ? usersShell() : options.shell
  if (options.shell && !shell)
    throw new Error('The hook is for bash, zsh and fish, and SHELL is none of them. Name one: --shell bash')
  await carryOut(locations, await (options.undo ? planUndo(locations) : planSetup(locations, shell)), options)

  const { yes, undo, dryRun, json } = options
  if ((yes ?? undo ?? dryRun ?? json ?? options.print) || shell || !process.stdin.isTTY) return
  const hook = offeredHookStep(locations)
  if (hook && (await confirm(`${printable(hook.summary)}.\n${hookPitch}\nAdd it?`))) console.log(hook.run())
  const [resume, output] = [offeredResumeStep(locations), offeredOutputStep(locations)]
  const steps = []
  if (resume && (await confirm(`${resumePitch}\n${resume.summary}?`))) steps.push(resume)
  if (output && (await confirm(`${output.summary}.\n${outputPitch}\nKeep it on disk?`))) steps.push(output)
  if (steps.length === 0) return
  const { done, failures } = await applyPlan(locations, { steps })
  print(options, {}, [...done, ...failures])
  if (failures.length > 0) process.exitCode = 1
}

async function carryOut(locations: Locations, plan: Plan, options: SetupOptions): Promise<void> {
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
  if (!options.yes && !(await confirm('Make these changes?'))) {
    updateJournal(locations)
    return print(options, shown, ['Nothing was changed.'])
  }

  const { done, failures } = await applyPlan(locations, plan)
  const next = options.undo || failures.length > 0 ? [] : ['Done. "retrace setup --undo" takes it back.']
  print(options, { outcome: failures.length > 0 ? 'incomplete' : 'done', ...shown, done, failures }, [
    '',
    ...done,
    ...next,
  ])
  for (const failure of failures) console.error(`retrace: ${printable(failure)}`)
  if (failures.length > 0) process.exitCode = 1
}
