// The popups that ask something. herdr closes one when its process ends.
import { messageOf } from '../../common/errors.js'
import { announceLoss, recreateWorktree, reviewRestore, showHandedOver, showReport } from './recovery.js'

const popups: Record<string, () => Promise<void>> = {
  loss: announceLoss,
  'review-restore': reviewRestore,
  'recreate-worktree': recreateWorktree,
  report: showHandedOver,
  setup: async () => (await import('./setup.js')).setUp(),
}

await popups[process.argv[2] ?? '']?.().catch((error: unknown) => showReport({ lines: [messageOf(error)] }))
process.exit()
