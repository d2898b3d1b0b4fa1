import type { RunningHerdr, Warning } from '../../common/internal.js'
import type { Locations } from '../../common/locations.js'
import { version } from '../../common/release.js'
import { counted, shellWord } from '../../common/text.js'
import { bodyOf, connect } from '../client/client.js'
import { callInternal } from '../client/internal.js'
import { reachServer } from '../client/server.js'
import { StoreIsElsewhere, StoreIsNewer } from '../client/start-server.js'
import { askEachHerdr } from '../setup/herdrs.js'
import { ok, orElse, problem, warning, type Finding } from './finding.js'
import { checkHosts } from './hosts.js'

function checkHerdrs(herdrs: RunningHerdr[]): Finding[] {
  const findings = herdrs.map(({ name, version, newestKnown, problem: fault, isTooOld }) => {
    if (newestKnown) {
      const detail = `${name} runs ${version}, and retrace knows herdr up to ${newestKnown}. It assumes no change since.`
      return warning('herdr', detail, 'Upgrade retrace, if there is a newer one.')
    }
    if (!fault) return ok('herdr', `${name} runs ${version}`)
    const fix = isTooOld
      ? 'Upgrade herdr, then restart it.'
      : 'Wait for it, or restart it. retrace keeps its records.'
    return problem('herdr', `${name}: ${fault}`, fix)
  })
  return orElse(
    findings,
    warning('herdr', 'None is running, so its version is unknown.', 'Start herdr, then: retrace doctor'),
  )
}

function findingFor({ kind, text, about = '' }: Warning, { settings, home, log }: Locations): Finding {
  return {
    settings: problem('settings', text, `Correct ${settings}`),
    settingsNote: warning('settings', text, about),
    port: problem('settings', text, `Free the port, or change it in ${settings}`),
    unwritable: problem('store', text, `Make room on the disk, and check that you can write in ${home}`),
    unreadable: problem('store', text, 'Make it readable, then: retrace stop'),
    damagedDraft: warning('store', text, 'Have its editor store it again, or forget its document.'),
    damagedFile: warning('store', text, 'Delete the damaged copy if you miss nothing, then: retrace stop'),
    lostCommands: warning('store', text, 'Make room on the disk, then: retrace stop'),
    copies: warning('transcripts', text, about),
    integration: warning('agents', text, about),
    unreadableTranscripts: warning(
      'agents',
      text,
      'If the agent can open such a conversation, update retrace.',
    ),
    watching: problem('watching', text, `Read ${log}; "retrace stop" makes it connect afresh.`),
  }[kind]
}

function fixFor(failure: Error, { home, log }: Locations): string {
  if (failure instanceof StoreIsNewer) return 'Install the newer retrace that wrote it.'
  if (failure instanceof StoreIsElsewhere)
    return `In your login profile: export RETRACE_HOME=${shellWord(home)}-"$(hostname)"`
  return `Read ${log}. "retrace serve" runs it in the foreground.`
}

export async function checkServer(locations: Locations): Promise<Finding[]> {
  const client = connect(locations)
  const status = await bodyOf(client.GET('/v1/status')).catch((error: Error) => error)
  if (status instanceof Error) return [problem('server', status.message, fixFor(status, locations))]
  // Each running herdr is asked for its version, since the program on disk may have been upgraded since it started.
  const [herdrs, hosts, { items }, allWarnings] = await Promise.all([
    askEachHerdr(locations, 'ping'),
    checkHosts(client),
    bodyOf(client.GET('/v1/partitions')),
    callInternal(reachServer(locations), 'warnings', {}),
  ])
  const isSaidOfHerdr = ({ kind, about }: Warning) =>
    kind === 'watching' && herdrs.some(({ name, problem }) => problem && name === about)
  const warnings = allWarnings
    .filter((each) => !isSaidOfHerdr(each))
    .map((each) => findingFor(each, locations))
  const isStoreSound = warnings.every(({ check }) => check !== 'store')
  const running = `${status.version}, pid ${status.pid}`
  return [
    status.version === version
      ? ok('server', running)
      : warning(
          'server',
          `It is ${status.version}, and this command is ${version}.`,
          'Upgrade the older one, or: retrace stop',
        ),
    ...checkHerdrs(herdrs),
    ...(isStoreSound ? [ok('store', `${counted(items.length, 'partition')} in ${status.home}`)] : []),
    ...warnings,
    ...hosts,
  ]
}
