// The format in which a shell's hook reports. The files in shell/ write it.
import { variablesFrom, type Variables } from '../model/launch.js'

/**
 * What a reported line is to the one that the shell runs. Only bash can be unsure:
 * - `doubt`: its last history entry, which was either repeated or followed by a hidden line.
 * - `part`: that entry is known not to be the whole line.
 */
export type Proof = 'proven' | 'doubt' | 'part' | 'hidden'

export interface HookEntry {
  /** A `check` is what bash has learnt about its running line from a command of it. */
  kind: 'prompt' | 'start' | 'check'
  shell: string
  takesKeys: boolean
  /** fish knows it only on Linux. */
  parent?: number
  /** How the last command ended. At a start only bash says so. */
  status: number
  /** When it was written, from a shell that has a clock. fish has none, and says how long its last command took. */
  at?: number
  durationMs?: number
  /** How many lines the shell has started. The files of retrace 0.3 have no count. */
  count?: number
  /** The leaders of the shell's suspended and background jobs. */
  jobs: number[]
  /** The one that `fg` would take. */
  currentJob?: number
  /** That job is suspended. Only fish says so, since the others' status does. */
  isCurrentStopped?: boolean
  isHistoryOff: boolean
  cwd: string
  env?: Variables
  line: string
  proof: Proof
  /** retrace entered the line. */
  isGiven: boolean
  /** A hidden line gives its command a variable that is not listed. */
  assigns: boolean
}

// Each field ends in a NUL, which no shell can put in a line. Latin-1 keeps a character for each byte.
const entry =
  /\0retrace1\0(prompt|start|check|history)\0(bash|zsh|fish)\0(1?)\0(\d*)\0(\w*)\0(\/[^\0]*)\0([^\0]*)\0([^\0]*)\0end\0/g

const decoded = (bytes = '') => Buffer.from(bytes, 'latin1').toString()

/** The whole entries in what a shell has appended, and where the last ends. Anything half written or foreign is skipped. */
export function entriesIn(content: Buffer, names: string[]): { entries: HookEntry[]; end: number } {
  const first = content.indexOf('retrace1')
  const from = first === -1 ? content.length : Math.max(0, first - 1)
  const matches = [...content.toString('latin1', from).matchAll(entry)]
  const last = matches.at(-1)
  return {
    entries: matches.flatMap((match, index) =>
      match[1] === 'history' ? [] : entryOf(withProof(match, matches[index - 1]), names),
    ),
    end: last ? from + last.index + last[0].length : 0,
  }
}

/** In a file of retrace 0.3, bash's last `history` entry follows each prompt. A start with another is a new line. */
function withProof(fields: string[], [, kind, , , , , , , text]: string[] = []): string[] {
  const isNew = kind === 'history' && fields[5] === 'history' && fields[8] !== text
  return isNew ? fields.with(8, `${fields[8]}proven`) : fields
}

function entryOf(fields: string[], names: string[]): HookEntry {
  const [, kind, shell = '', takesKeys, parent, detail = '', cwd, context, text] = fields
  // Facts such as `.n=3`, and the jobs' pids, stand before the variables.
  const [, facts = '', variables = ''] = /^(\.\S* [^;]*;|\..*\n)?([^]*)$/.exec(decoded(context)) ?? []
  const words = facts.split(/[\s;]+/)
  const fact = (name: string) => {
    const value = words.find((word) => word.startsWith(`.${name}=`))?.split('=')[1]
    return value && /^\d+([.,]\d+)?$/.test(value) ? Number(value.replace(',', '.')) : undefined
  }
  const env = variables.split('\n').flatMap((assignment): [string, string][] => {
    const [, name = '', value = ''] = /^(\w+)=(.+)$/.exec(assignment) ?? []
    return names.includes(name) ? [[name, value]] : []
  })
  const seconds = fact('at')
  return {
    kind: kind as HookEntry['kind'],
    shell,
    takesKeys: takesKeys === '1',
    parent: Number(parent) || undefined,
    status: (kind === 'start' ? fact('was') : Number(detail)) || 0,
    at: seconds && Math.round(seconds * 1000),
    durationMs: fact('ms'),
    count: fact('n'),
    jobs: words.filter((word) => /^[1-9]\d*$/.test(word)).map(Number),
    currentJob: fact('fg'),
    isCurrentStopped: fact('stopped') === 1,
    isHistoryOff: fact('off') === 1,
    cwd: decoded(cwd),
    env: variablesFrom(env),
    ...(kind === 'check' ? { line: '', proof: proofIn(detail) } : lineIn(decoded(text), detail)),
    isGiven: detail === 'given',
    assigns: detail === 'assigns',
  }
}

const proofIn = (word = ''): Proof =>
  word === 'proven' || word === 'part' ? word : word === '' || word === 'doubt' ? 'doubt' : 'hidden'

/** bash's text is what `history 1` prints, and then a word for what that entry is. */
function lineIn(text: string, detail: string): Pick<HookEntry, 'line' | 'proof'> {
  const [, line = '', word] =
    detail === 'history' ? (/^ *\d+[ *] ([^]*)\n(\w*)$/.exec(text) ?? []) : ['', text, 'proven']
  const isHidden = line.trim() === '' || (line.startsWith(' ') && detail !== 'given')
  const proof = isHidden ? 'hidden' : proofIn(word)
  return { line: proof === 'hidden' ? '' : line, proof }
}
