/** What a screen calls each state of something unread. */
export const stateWords = {
  waiting: 'waiting',
  cut_off: 'cut off',
  finished: 'finished',
  failed: 'failed',
  marked: 'marked',
}
