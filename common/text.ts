/** Spells out control and direction-changing characters, so that a terminal shows them instead of obeying. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`
  })
}

export const singleQuoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`

/** One POSIX shell word. */
export function shellWord(text: string): string {
  return /^[\w@+:,./-]+$/.test(text) ? text : singleQuoted(text)
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** In its largest unit, as `5m`. */
/** To the nearest tenth while it is small, and never as none. */
export function megabytes(bytes: number): string {
  const count = bytes / 1e6
  return `${count < 10 ? Math.max(0.1, Number(count.toFixed(1))) : Math.round(count)} MB`
}

export function age(time: string): string {
  const ms = Math.max(0, Date.now() - Date.parse(time))
  const [unit, length] = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000 }).find(
    ([, length]) => ms >= length,
  ) ?? ['s', 1000]
  return `${Math.floor(ms / length)}${unit}`
}
