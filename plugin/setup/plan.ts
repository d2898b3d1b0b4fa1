import type { HerdrConfig } from '../../common/herdr-config.js'
import type { Locations } from '../../common/locations.js'
import { describe } from './additions.js'
import { readUsableConfig, replaceConfig } from './config-file.js'
import { withAddition, withoutEdit, type ConfigEdit } from './config-text.js'
import { readJournal, updateJournal } from './journal.js'
import { shortPath } from './paths.js'
import type { Remark, SetupRow, Situation, SetupStep } from './row.js'
import { topics } from './topics.js'

export interface SetupPlan {
  steps: SetupStep[]
  /** What is left as it is, and why. */
  notes: string[]
  /** herdr's config as it would be. */
  configText: string
}

function writeConfig(
  locations: Locations,
  config: HerdrConfig,
  text: string,
  edits: ConfigEdit[],
  before: string,
): Remark {
  const backup = replaceConfig(locations, config, text)
  updateJournal(locations, { edits })
  return backup && `herdr's config from before ${before} is in ${shortPath(locations, backup)}`
}

function withAdditionsOf(config: HerdrConfig, rows: SetupRow[]) {
  let text = config.text ?? ''
  const edits: ConfigEdit[] = []
  const notes: string[] = []
  for (const addition of rows.flatMap(({ additions = [] }) => additions)) {
    const result = withAddition(text, addition)
    if (result) edits.push(result.edit)
    else notes.push(`Setup cannot add this to the config as it is written: ${describe(addition).join(', ')}.`)
    text = result?.text ?? text
  }
  return { text, edits, notes }
}

/** herdr's config is written once and last, with the additions of the rows whose own steps have succeeded. */
export function planOf({ locations, config }: Situation, rows: SetupRow[]): SetupPlan {
  const ticked = rows.filter(({ state }) => state === 'ticked')
  const failed = new Set<SetupRow>()
  const steps = rows.flatMap((row): SetupStep[] => {
    const step = row.state === 'ticked' ? row.step : row.state === 'unticked' ? row.stepIfUnticked : undefined
    const run = async () => {
      failed.add(row)
      const remark = await step?.run()
      failed.delete(row)
      return remark
    }
    return step ? [{ ...step, run }] : []
  })

  const planned = withAdditionsOf(config, ticked)
  if (planned.edits.length > 0) {
    steps.push({
      summary: `Add to ${config.file}`,
      details: planned.edits.map(({ addition }) => describe(addition)),
      run() {
        const succeeded = ticked.filter((row) => !failed.has(row))
        const { text, edits } = withAdditionsOf(config, succeeded)
        if (edits.length > 0)
          return writeConfig(
            locations,
            config,
            text,
            [...readJournal(locations).edits, ...edits],
            'this setup',
          )
      },
    })
  }
  const notes = new Set([...rows.flatMap(({ notes = [] }) => notes), ...planned.notes])
  return { steps, notes: [...notes], configText: planned.text }
}

export async function planUndo(locations: Locations): Promise<SetupPlan> {
  const config = await readUsableConfig(locations)
  const notes: string[] = []
  const details: [string, string][] = []
  let text = config.text ?? ''
  for (const edit of readJournal(locations).edits.toReversed()) {
    const without = withoutEdit(text, edit)
    if (without === undefined)
      notes.push(`Remove this yourself, as you have written in it: ${describe(edit.addition).join(', ')}.`)
    else if (without !== text) details.unshift(describe(edit.addition))
    text = without ?? text
  }
  const run = () => writeConfig(locations, config, text, [], "the undo, still with retrace's lines,")
  const steps = [
    ...(details.length > 0 ? [{ summary: `Remove from ${config.file}`, details, run }] : []),
    ...topics.toReversed().flatMap((topic) => topic.undo?.(locations) ?? []),
  ]
  return { steps, notes, configText: text }
}
