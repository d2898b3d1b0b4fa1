import { internalPaths, type InternalRoutes, type Warning } from '../../../common/internal.js'
import { counted, megabytes } from '../../../common/text.js'
import { adapters } from '../../agents/adapters.js'
import type { KeeperWorker } from '../../copies/copies.js'
import type { App, Context } from '../../http/context.js'
import { withTimeout } from '../../timing/timeout.js'
import { Keeping, type ReachableAccounts } from './keeping.js'
import { capBytesOf, hiddenAmong, scopesOf } from './order.js'

/** A status line may ask every second. */
const statusRoundMs = 60_000
const longestWaitMs = 1000
const warningDays = 7
const mostNamed = 3

/** Adds the keeping of copies to the app, and returns what parking and `status` need of it. */
export function addKeeping(app: App, context: Context, accounts: ReachableAccounts) {
  const { copies, forgetting, ignoring, indexing, locations } = context
  const keeping = new Keeping(context, accounts)
  forgetting.register({ forget: (intent) => keeping.forget(intent.conversations) })
  app.addHook('onReady', async () => keeping.start())
  app.addHook('onClose', () => keeping.stop())

  /** In a worker of its own, since a round may take minutes. */
  const ask = <Answer>(question: (worker: KeeperWorker) => Promise<Answer>) => {
    const worker = copies.newWorker()
    return question(worker).finally(() => worker.close())
  }

  app.post(
    internalPaths.spaceForCopies,
    { schema: { hide: true } },
    async (): Promise<InternalRoutes['spaceForCopies']['reply']> => {
      const reachable = await accounts()
      if (!reachable.hasTranscripts) return { conversations: 0, bytes: 0 }
      return ask((worker) => worker.call('spaceForAll', [reachable.accounts]))
    },
  )

  const isAtCap = () => Boolean(keeping.report?.leftOut) || (keeping.bytes ?? 0) > capBytesOf(context)
  const makeRoom = `Raise transcript_megabytes in ${locations.settings}, or forget conversations.`

  const roundWarnings = (): Warning[] => {
    const { failure, report: { leftOut = 0, writeFailure, problems = {}, shorter = [] } = {} } = keeping
    const lacking = leftOut > 0 ? `, so ${counted(leftOut, 'conversation')} cannot be kept` : ''
    const cap = `Kept transcripts have reached their cap of ${megabytes(capBytesOf(context))}${lacking}.`
    const texts = [
      ...(failure ? [`Transcripts are not being kept: ${failure}`] : []),
      ...Object.values(problems).map(({ text }) => text),
    ]
    const about = `Check that the agent can open it. The copies are in ${copies.folder}`
    return [
      ...(isAtCap() ? [{ kind: 'copies' as const, text: cap, about: makeRoom }] : []),
      ...(writeFailure ? [{ kind: 'unwritable' as const, text: writeFailure }] : []),
      ...texts.slice(0, mostNamed).map((text) => ({ kind: 'copies' as const, text, about })),
      ...shorter.slice(0, mostNamed).map((path) => ({
        kind: 'copies' as const,
        text: `${path} is shorter than its kept copy, which stays as it was.`,
        about:
          'To go back to the copy, move that file away. To go on from the file, say something in it and park it.',
      })),
    ]
  }

  const expiryWarnings = async (): Promise<Warning[]> => {
    const keepsAll = scopesOf(context).copies === 'all'
    const reachable = await accounts()
    if (!reachable.hasTranscripts || (keepsAll && (keeping.isBusy || !keeping.report))) return []
    const all = await ask((worker) =>
      worker.call('expiring', [reachable.accounts, warningDays, ignoring.hasFolders]),
    )
    const hidden = await hiddenAmong(ignoring, [...new Set(all.flatMap(({ cwd }) => cwd ?? []))])
    const due = all.filter(
      ({ id, cwd = '' }) => !hidden.includes(cwd) && !indexing.data.forgotten.includes(id),
    )
    return [...new Set(due.map(({ agent }) => agent))].map((agent) => {
      const count = counted(due.filter((each) => each.agent === agent).length, 'conversation')
      const cure = isAtCap() ? makeRoom : `Put keep_transcripts = "all" in ${locations.settings}`
      return {
        kind: 'copies',
        text: `${agent} will delete ${count} within a week, and retrace has no copy.`,
        about: `${cure}\nOr raise ${adapters.get(agent)?.cleanUp?.setting} in the settings of ${agent}.`,
      }
    })
  }

  return {
    whileParking: keeping.whileParking.bind(keeping),

    /** For `status`. Nothing while there are none. */
    keptTranscripts() {
      const { bytes = 0, isBusy: isCopying } = keeping
      if (copies.count === 0 && !isAtCap() && !isCopying) return undefined
      return { conversations: copies.count, bytes, isAtCap: isAtCap(), isCopying }
    },

    /** Doctor is `thorough`. */
    async copyWarnings(isThorough: boolean): Promise<Warning[]> {
      await withTimeout(keeping.catchUp(isThorough ? 0 : statusRoundMs), longestWaitMs)
      if (!isThorough) return roundWarnings()
      const unknown = (error: Error): Warning[] => [
        {
          kind: 'copies',
          text: `The agents' transcripts could not be listed: ${error.message}`,
          about: 'Try again.',
        },
      ]
      return [...roundWarnings(), ...(await expiryWarnings().catch(unknown))]
    },
  }
}
