// Reads what is typed in an agent's input box, from a screen with its styles. Nothing means that no box is showing.
import { stripVTControlCharacters as plain } from 'node:util'

const isRule = (row: string) => /^─{8,}.*─$/.test(plain(row).trim())

/** A placeholder is dim, but for a first letter that the cursor is on. */
function withoutPlaceholder(row: string): string {
  let [isDim, isInverse] = [false, false]
  const spans = row.split('\x1b[').map((part, index) => {
    const [codes = '', text = ''] = index === 0 ? ['', part] : part.split(/m(.*)/s)
    // The numbers of a colour are no styles.
    for (const code of index === 0 ? [] : codes.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, '39').split(';')) {
      isDim = code === '2' || (isDim && !['', '0', '22'].includes(code))
      isInverse = code === '7' || (isInverse && !['', '0', '27'].includes(code))
    }
    return { text, isDim, isInverse }
  })
  const shown = spans.filter(({ text }) => text)
  const isTyped = (index: number) =>
    !shown[index]?.isDim && !(shown[index]?.isInverse && shown[index + 1]?.isDim)
  return shown.map(({ text }, index) => (isTyped(index) ? text : '')).join('')
}

/** A shell's prompt and a question's choices would take more rows below the box than its status lines do. */
const mostRowsBelow = 5

/** The box lies between the last two rules, and its first row begins with `marker`. */
export function boxBetweenRules(screen: string, marker = ''): string | undefined {
  const rows = screen.split('\n')
  const bottom = rows.findLastIndex(isRule)
  const top = rows.slice(0, Math.max(bottom, 0)).findLastIndex(isRule)
  const below = rows.slice(bottom + 1).filter((row) => plain(row).trim())
  const inside = rows.slice(top + 1, bottom)
  if (top < 0 || below.length > mostRowsBelow || !plain(inside[0] ?? '').startsWith(marker)) return undefined
  return inside.map(withoutPlaceholder).join('\n').replace(marker, '').trim()
}

/** The box has a bar at its left and a foot below, and its last row names the model. A sidebar may lie beside it. */
export function boxBesideBar(screen: string, placeholder: RegExp): string | undefined {
  const rows = plain(screen).split('\n')
  const foot = rows.findLastIndex((row) => /^\s*╹▀/.test(row))
  const { index: left = 0, 0: edge = '' } = /╹▀+/.exec(rows[foot] ?? '') ?? {}
  const top = rows.slice(0, Math.max(foot, 0)).findLastIndex((row) => row[left] !== '┃')
  if (foot < 0) return undefined
  const typed = rows.slice(top + 1, foot - 1).map((row) => row.slice(left + 1, left + edge.length))
  return typed.join('\n').trim().replace(placeholder, '')
}
