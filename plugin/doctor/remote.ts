import { ok, type Finding } from './finding.js'

export const remoteAdvice =
  'Under herdr --remote, keys need --remote-keybindings server, and from herdr 0.9 toasts and the marker ' +
  "follow the viewing machine's config.toml."

/** herdr does not say who is attached, so this is advice and never a fault. */
export const adviseOnRemote = (): Finding[] => [ok('remote', `Not checked. ${remoteAdvice}`)]
