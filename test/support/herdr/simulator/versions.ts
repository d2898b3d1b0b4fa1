const V0_8 = {
  protocol: 20,
  /** A new subscription starts at the oldest event in the ring, not at the next one. */
  replaysEvents: true,
  /** Events that each subscription entry delivers in one 100 ms pass. */
  eventsPerPass: 1,
  /** A subscriber that falls behind the ring gets `events_lost`, instead of silently missing events. */
  reportsLostEvents: false,
  announcesManualFocus: true,
  /** An exit that moves the focus is followed by the focus events. */
  announcesFocusAfterExit: true,
  /** Each client has its own tab, config, dialogs and toasts, and a popup belongs to one tab. */
  hasViewPerClient: false,
  /** Closing a worktree group must be asked for with `close_group`, and then names every member. */
  explicitGroupClose: false,
  echoesIdOfInvalidRequest: false,
  /** An agent may report the command that resumes it. */
  takesResumeCommands: false,
  /** On macOS a line that a terminal in line mode would cut is refused. */
  refusesLongLines: false,
  /** A restored pane whose folder or shell fails stays, with `restore_error` and no process. */
  keepsFailedPanes: false,
}
const V0_9_1 = {
  ...V0_8,
  protocol: 22,
  replaysEvents: false,
  announcesFocusAfterExit: false,
  hasViewPerClient: true,
  explicitGroupClose: true,
}
const V0_9_2 = {
  ...V0_9_1,
  eventsPerPass: Infinity,
  reportsLostEvents: true,
  echoesIdOfInvalidRequest: true,
  takesResumeCommands: true,
}
const V0_9_4 = { ...V0_9_2, refusesLongLines: true }

/** What differs between releases. 0.8.2 is checked against the real thing; the rest follow herdr's source and docs. */
export const VERSIONS = {
  '0.8.0': { ...V0_8, protocol: 19 },
  '0.8.2': V0_8,
  '0.9.0': { ...V0_9_1, announcesManualFocus: false },
  '0.9.1': V0_9_1,
  '0.9.2': V0_9_2,
  '0.9.4': V0_9_4,
  '0.9.5': { ...V0_9_4, keepsFailedPanes: true },
}
