import { basename } from 'node:path'

/** A process in a pane's foreground, as herdr lists it. */
export interface JobProcess {
  pid: number
  name: string
  argv?: string[] | null
  cwd?: string | null
}

/** The kernel puts a script's interpreter before what the user typed, but names the process after the script. */
export function commandOf({ name, argv }: JobProcess): string[] {
  if (!argv?.length) return [name]
  // Linux cuts a process's name at 15 bytes.
  const start = argv.slice(0, 3).findIndex((word) => basename(word).slice(0, 15) === name)
  return /^(\w*sh|python[\d.]*|perl|ruby|node)$/i.test(basename(argv[0] ?? ''))
    ? argv.slice(Math.max(start, 0))
    : argv
}
