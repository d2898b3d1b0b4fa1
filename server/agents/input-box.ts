// Reads what is typed in an agent's input box, from a screen with its styles. Nothing means that no box is showing.
import { stripVTControlCharacters as plain } from 'node:util'
import { reopenMark } from '../../common/output-marks.js'

/** A reopened pane's earlier output ends with the box of the agent that it had. */
function liveRowsOf(screen: string): string[] {
  const rows = screen.split('\n')
  return rows.slice(rows.findLastIndex((row) => plain(row).trim() === reopenMark) + 1)
}

/** The runs of text in a styled screen, each with its style. */
export function spansOf(styled: string) {
  let style = { isDim: false, isInverse: false, colour: '' }
  const spans = styled.split('\x1b[').map((part, index) => {
    const [codes = '', text = ''] = index === 0 ? ['', part] : part.split(/m(.*)/s)
    // The numbers of a colour are no styles.
    for (const code of index === 0 ? [] : (codes.match(/[345]8;(5;\d+|2;\d+;\d+;\d+)|[\d:]+/g) ?? ['0'])) {
      const isReset = code === '0'
      style = {
        isDim: code === '2' || (style.isDim && !isReset && code !== '22'),
        isInverse: code === '7' || (style.isInverse && !isReset && code !== '27'),
        colour: isReset || code === '39' ? '' : /^[39]\d/.test(code) ? code : style.colour,
      }
    }
    return { text, ...style }
  })
  return spans.filter(({ text }) => text)
}

/** A placeholder is dim, but for a first letter that the cursor is on. */
function withoutPlaceholder(row: string): string {
  const shown = spansOf(row)
  const isTyped = (index: number) =>
    !shown[index]?.isDim && !(shown[index]?.isInverse && shown[index + 1]?.isDim)
  return shown.map(({ text }, index) => (isTyped(index) ? text : '')).join('')
}

/** A shell's prompt and a question's choices would take more rows below the box than its status lines do. */
const mostRowsBelow = 5

/** The styled rows between the last two rules. */
export function rowsOfBox(screen: string, rule = /^─{8,}.*─$/): string[] | undefined {
  const rows = liveRowsOf(screen)
  const isRule = (row: string) => rule.test(plain(row).trim())
  const bottom = rows.findLastIndex(isRule)
  const top = rows.slice(0, Math.max(bottom, 0)).findLastIndex(isRule)
  const below = rows.slice(bottom + 1).filter((row) => plain(row).trim())
  return top < 0 || below.length > mostRowsBelow ? undefined : rows.slice(top + 1, bottom)
}

/** What these rows hold after `marker`, with which an input box begins. */
export function typedIn(rows: string[] | undefined, marker: RegExp): string | undefined {
  if (!rows || !marker.test(plain(rows[0] ?? ''))) return undefined
  return rows.map(withoutPlaceholder).join('\n').replace(marker, '').trim()
}

export const boxBetweenRules = (screen: string, marker = '') =>
  typedIn(rowsOfBox(screen), new RegExp(`^${marker}`))

/** The box ends the screen, below a status line. Its first row begins with `cue`, and the others are indented. */
export function boxAfterCue(screen: string, cue: string): string | undefined {
  const rows = liveRowsOf(screen)
  const first = rows.findLastIndex((row) => /^\S/.test(plain(row)))
  const hasStatus = plain(rows[first - 1] ?? '').trim() !== ''
  return hasStatus ? typedIn(rows.slice(first), new RegExp(`^${cue}(?=\\s|$)`)) : undefined
}

/** The box has a bar at its left and a foot below, and its last row names the model. A sidebar may lie beside it. */
export function boxBesideBar(screen: string, placeholder: RegExp): string | undefined {
  const rows = liveRowsOf(plain(screen))
  const foot = rows.findLastIndex((row) => /^\s*╹▀/.test(row))
  const { index: left = 0, 0: edge = '' } = /╹▀+/.exec(rows[foot] ?? '') ?? {}
  const top = rows.slice(0, Math.max(foot, 0)).findLastIndex((row) => row[left] !== '┃')
  if (foot < 0) return undefined
  const typed = rows.slice(top + 1, foot - 1).map((row) => row.slice(left + 1, left + edge.length))
  return typed.join('\n').trim().replace(placeholder, '')
}
