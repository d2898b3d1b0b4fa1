// How often the server does its routine work, and how long it gathers work first. A deadline is no pace, and nor is a
// fact about herdr or about people: each of those stays beside its code, and is the same in tests.

/** A little under a second, so that ten steps and the reading between them fit in ten. */
const stepMs = 970

/** In milliseconds: the real pace, and the one that tests run at. What goes on while idle keeps time with the step. */
const paces = {
  /** A session's step. */
  step: [stepMs, 250],
  /** Whether programs still run. */
  programEnds: [stepMs / 4, 250],
  /** Whether agents that work have stopped. */
  agentsAtWork: [stepMs / 4, 250],
  /** The search for new herdr sessions. */
  discovery: [2 * stepMs, 250],
  /** The longest pause between tries to reach a herdr. */
  reconnect: [2000, 250],
  /** Whether the server can still be reached, and is still needed. */
  selfCheck: [5 * stepMs, 500],
  /** Whether the settings file has been saved. */
  settingsSaved: [stepMs, 100],
  /** For what changes with no save: a wait ends, or a link in an ignored folder's path appears. */
  settingsRoutine: [5 * stepMs, 500],
  /** The same, while nothing of that kind is expected. */
  settingsAtRest: [60 * stepMs, 1000],
  /** An editor that saves may leave the file empty or missing for a moment. */
  settingsSettle: [1000, 400],
  journalWrite: [1000, 200],
  outputWrite: [2000, 300],
  /** Output whose record has expired stays this long. Nothing shows it meanwhile. */
  outputExpiry: [5000, 500],
  /** Another try of a write that has failed. */
  writeRetry: [15_000, 1000],
  /** A search has the transcripts scanned if the last scan is this old. */
  transcriptScan: [1000, 200],
  /** From a change to the round that brings the kept copies up to date. */
  copyRound: [stepMs, 200],
  /** herdr resumes its agents within moments of each other, and one toast is to tell of them all. */
  bareResumeToast: [3000, 1000],
  /** Another try to tell of a loss. All the tries together must outlast a toast, which herdr shows for 3 s. */
  lossRetry: [2000, 700],
  /** A herdr that dies this soon after an automatic restore may have been killed by it. */
  restoreTrial: [5000, 2500],
  setupInvitation: [1000, 300],
} as const

export type Pace = keyof typeof paces

/** The variable is for the tests' support alone. It is read each time, since a test's process runs many servers. */
export const paceMs = (pace: Pace): number => paces[pace][process.env.RETRACE_TEST_PACES ? 1 : 0]
