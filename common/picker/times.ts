const dayMs = 86_400_000
const twoDigits = (number: number) => String(number).padStart(2, '0')
const dateOf = (time: Date) =>
  `${time.getFullYear()}-${twoDigits(time.getMonth() + 1)}-${twoDigits(time.getDate())}`

const clockOf = (time: Date) => `${twoDigits(time.getHours())}:${twoDigits(time.getMinutes())}`

/** For text that may be kept, where "today" would not stay true. */
export const dateAndTime = (at: string) => `${dateOf(new Date(at))} ${clockOf(new Date(at))}`

/** Not by `Intl`, whose first use would delay the first frame. */
export function dayAndTime(at: string): string {
  const time = new Date(at)
  const names = { [dateOf(new Date(Date.now() - dayMs))]: 'yesterday', [dateOf(new Date())]: 'today' }
  return `${names[dateOf(time)] ?? dateOf(time)} ${clockOf(time)}`
}
