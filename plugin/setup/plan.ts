import { rmSync } from 'node:fs'
import type { HerdrConfig } from '../../common/herdr-config.js'
import { pluginId, type Locations } from '../../common/locations.js'
import { packageRoot } from '../../common/release.js'
import type { HookShell } from '../../common/shell-hooks.js'
import { describe, missingFrom } from './additions.js'
import { commandFile, commandScript, pathAdvice, readCommand, writeCommand } from './command-file.js'
import { readUsableConfig, replaceConfig } from './config-file.js'
import { withAddition, withoutEdit, type Edit } from './config-text.js'
import { changePlugins, readLink } from './herdr-program.js'
import { readJournal, updateJournal } from './journal.js'
import { removeOwnSettingSteps } from './own-settings.js'
import { addHookStep, hookPitch, lacksHook, removeHookSteps } from './shell-hook.js'

export interface Step {
  summary: string
  /** In two columns. */
  details?: [string, string][]
  /** Returns anything that the user should know. */
  run(): string | void | Promise<string | void>
}

export interface Plan {
  steps: Step[]
  /** What is left as it is, and why. */
  notes: string[]
  /** herdr's config as it would be. */
  configText: string
}

function configStep(
  locations: Locations,
  config: HerdrConfig,
  text: string,
  journalEdits: Edit[],
): Step['run'] {
  return () => {
    const backup = replaceConfig(locations, config, text)
    updateJournal(locations, { edits: journalEdits })
    return backup && `The config as it was is in ${backup}`
  }
}

export async function planSetup(locations: Locations, hookFor?: HookShell): Promise<Plan> {
  const config = await readUsableConfig(locations)
  const { additions, notes } = missingFrom(config.settings)
  const steps: Step[] = []

  const link = readLink(locations)
  if (link?.exists && !link.enabled)
    notes.push(`The plugin stays disabled. To use it: herdr plugin enable ${pluginId}`)
  if (!link?.exists) {
    steps.push({
      summary: `Link ${packageRoot} as herdr's plugin`,
      async run() {
        await changePlugins('link', packageRoot)
        updateJournal(locations, { linkedRoot: packageRoot })
      },
    })
  }

  const script = commandScript(locations, link?.exists ? link.root : packageRoot)
  const command = readCommand(locations)
  const advice = pathAdvice(locations)
  if (command?.isForeign) notes.push(`${commandFile(locations)} was not written by setup, and is left alone.`)
  if (!command || (command.script && command.script !== script)) {
    steps.push({
      summary: `${command ? 'Update' : 'Add'} the command ${commandFile(locations)}`,
      run: () => writeCommand(locations, script),
    })
  }
  if (advice) notes.push(`~/.local/bin is not on the PATH here. ${advice}`)

  let text = config.text ?? ''
  const edits: Edit[] = []
  for (const addition of additions) {
    const result = withAddition(text, addition)
    if (result) edits.push(result.edit)
    else notes.push(`Setup cannot add this to the config as it is written: ${describe(addition).join(', ')}.`)
    text = result?.text ?? text
  }
  if (edits.length > 0) {
    steps.push({
      summary: `Add to ${config.file}`,
      details: edits.map(({ addition }) => describe(addition)),
      run: configStep(locations, config, text, [...readJournal(locations).edits, ...edits]),
    })
  }
  if (hookFor && lacksHook(locations, hookFor)) {
    steps.push(addHookStep(locations, hookFor))
    notes.push(hookPitch)
  }
  return { steps, notes, configText: text }
}

export async function planUndo(locations: Locations): Promise<Plan> {
  const config = await readUsableConfig(locations)
  const { edits, linkedRoot } = readJournal(locations)
  const steps: Step[] = []
  const notes: string[] = []

  let text = config.text ?? ''
  const details: [string, string][] = []
  for (const edit of edits.toReversed()) {
    const without = withoutEdit(text, edit)
    if (without === undefined)
      notes.push(`Remove this yourself, as you have written in it: ${describe(edit.addition).join(', ')}.`)
    else if (without !== text) details.unshift(describe(edit.addition))
    text = without ?? text
  }
  if (details.length > 0)
    steps.push({
      summary: `Remove from ${config.file}`,
      details,
      run: configStep(locations, config, text, []),
    })

  steps.push(...removeHookSteps(locations), ...removeOwnSettingSteps(locations))

  if (readCommand(locations)?.script)
    steps.push({
      summary: `Remove the command ${commandFile(locations)}`,
      run: () => rmSync(commandFile(locations)),
    })

  if (linkedRoot && readLink(locations)?.root === linkedRoot) {
    steps.push({
      summary: "Unlink herdr's plugin",
      async run() {
        // Unlike `unlink`, this works with no herdr running. It deletes no linked folder.
        await changePlugins('uninstall', pluginId)
        updateJournal(locations, { linkedRoot: undefined })
      },
    })
  }
  return { steps, notes, configText: text }
}
