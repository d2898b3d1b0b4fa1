import { availableParallelism, cpus } from 'node:os'
import { accuracy } from './accuracy.js'
import { busyKeyPress } from './busy-key-press.js'
import { conversations } from './conversations.js'
import { drafts } from './drafts.js'
import { earlierOutput } from './earlier-output.js'
import { filters } from './filters.js'
import { nudge } from './nudge.js'
import { historyCost } from './history-cost.js'
import { hookedChanges, hookedIdle } from './hooked.js'
import { hosts } from './hosts.js'
import { idle } from './idle.js'
import { indexing } from './indexing.js'
import { keeping, keepingKeyPress } from './keeping.js'
import { keyPress } from './key-press.js'
import { keyedTabs } from './keyed-tabs.js'
import { launches } from './launches.js'
import { losses } from './losses.js'
import { masking } from './masking.js'
import { mcp } from './mcp.js'
import { changes, neovim } from './neovim.js'
import { firstHit } from './first-hit.js'
import { picker } from './picker.js'
import { reading } from './reading.js'
import { recovery } from './recovery.js'
import { relaunch } from './relaunch.js'
import { indexCost, printingPanes } from './search-cost.js'
import { searchQuality } from './search-quality.js'
import { search } from './search.js'
import { shellHook } from './shell-hook.js'
import { status } from './status.js'
import { throughput } from './throughput.js'
import { unreadDelay, unreadIdle, unreadKey } from './unread.js'

const benchmarks = {
  accuracy,
  'key-press': keyPress,
  nudge,
  idle,
  'hooked-idle': hookedIdle,
  'hooked-changes': hookedChanges,
  recovery,
  relaunch,
  'earlier-output': earlierOutput,
  launches,
  'shell-hook': shellHook,
  'keyed-tabs': keyedTabs,
  conversations,
  picker,
  'first-hit': firstHit,
  reading,
  'unread-delay': unreadDelay,
  'unread-key': unreadKey,
  'unread-idle': unreadIdle,
  status,
  drafts,
  hosts,
  throughput,
  'history-cost': historyCost,
  losses,
  'busy-key-press': busyKeyPress,
  search,
  'search-quality': searchQuality,
  filters,
  indexing,
  keeping,
  'keeping-key-press': keepingKeyPress,
  masking,
  mcp,
  'index-cost': indexCost,
  'printing-panes': printingPanes,
  neovim,
  changes,
}
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)

if (!process.env.HERDR_BIN || chosen.some((name) => !Object.hasOwn(benchmarks, name))) {
  console.error(`Usage: HERDR_BIN=/path/to/herdr npm run bench [-- ${Object.keys(benchmarks).join(' ')}]`)
  process.exit(2)
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`)
console.log('| Measure | Result | Target | |\n| --- | --- | --- | --- |')
for (const name of chosen) {
  for (const { measure, result, target, met } of await benchmarks[name]()) {
    console.log(`| ${measure} | ${result} | ${target} | ${met === undefined ? '' : met ? 'met' : 'missed'} |`)
  }
}
