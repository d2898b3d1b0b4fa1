/** A visit to a pane that is alone in its tab and workspace. */
export const visitTo = (paneId, at = 0, via?) => ({
  workspaceId: `workspace ${paneId}`,
  tabId: `tab ${paneId}`,
  paneId,
  at,
  ...(via && { via }),
})

/** One visit for each letter, at `at`. */
export const visitsTo = (letters, at = 0) => [...letters].map((paneId) => visitTo(paneId, at))

export const lettersOf = (visits) => visits.map(({ paneId }) => paneId).join('')
