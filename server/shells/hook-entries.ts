// The format in which a shell's hook reports. The files in shell/ write it.
import { variablesFrom, type Variables } from '../model/launch.js'

export interface HookEntry {
  /** `history` follows each prompt of bash, with the last line in its history. */
  kind: 'prompt' | 'start' | 'history'
  shell: string
  takesKeys: boolean
  /** fish does not know its parent. */
  parent?: number
  /** Of a prompt: how the last command ended. */
  status: number
  /** When it was written, from a shell that has a clock. fish has none, and says how long its last command took. */
  at?: number
  durationMs?: number
  cwd: string
  env?: Variables
  /** Empty for a line that the user has hidden. */
  line: string
  /** From bash: the line with its number in the history. */
  historyItem?: string
  /** Where the entry is in its file, in bytes. */
  start: number
  end: number
}

// Each field ends in a NUL, which no shell can put in a line. Latin-1 keeps a character for each byte.
const entry =
  /\0retrace1\0(prompt|start|history)\0(bash|zsh|fish)\0(1?)\0(\d*)\0(\w*)\0(\/[^\0]*)\0([^\0]*)\0([^\0]*)\0end\0/g

const decoded = (bytes = '') => Buffer.from(bytes, 'latin1').toString()

/** The whole entries in what a shell has appended. Anything half written or foreign between them is skipped. */
export function entriesIn(content: Buffer, names: string[]): HookEntry[] {
  return [...content.toString('latin1').matchAll(entry)].map((match) => {
    const [whole, kind, shell = '', takesKeys, parent, detail, cwd, variables, text] = match
    const env = decoded(variables)
      .split('\n')
      .flatMap((assignment): [string, string][] => {
        const [, name = '', value = ''] = /^(\w+)=(.+)$/.exec(assignment) ?? []
        return names.includes(name) ? [[name, value]] : []
      })
    // These stand before the variables, under names that no variable can have.
    const [, seconds, durationMs] = /^\.(?:at=(\d{10}[.,]\d+)|ms=(\d+))\n/.exec(variables ?? '') ?? []
    const historyItem = detail === 'history' ? decoded(text) : undefined
    const line =
      historyItem === undefined ? decoded(text) : (/^ *\d+[ *] ([^]*)\n$/.exec(historyItem)?.[1] ?? '')
    return {
      kind: kind as HookEntry['kind'],
      shell,
      takesKeys: takesKeys === '1',
      parent: Number(parent) || undefined,
      status: Number(detail) || 0,
      at: seconds ? Math.round(Number(seconds.replace(',', '.')) * 1000) : undefined,
      durationMs: durationMs ? Number(durationMs) : undefined,
      cwd: decoded(cwd),
      env: variablesFrom(env),
      line: line.startsWith(' ') ? '' : line,
      historyItem,
      start: match.index,
      end: match.index + whole.length,
    }
  })
}
