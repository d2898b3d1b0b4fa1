import { appendFileSync, mkdirSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { quote } from 'shell-quote'
import { isDirectory } from './files.js'

const operands = (args) => args.filter((arg) => !arg.startsWith('-'))
const nothing = () => {}

// Each of these gives what it prints, if anything, and throws to fail.

/** The shell's own commands, which start no program. */
export const SHELL_BUILTINS = {
  ':': nothing,
  export: nothing,
  '.': (shell, [path]) => shell.source(`. ${quote([path])}`),
  cd(shell, args) {
    const [target = '~'] = operands(args)
    const path = resolve(shell.cwd, target.replace(/^~(?=\/|$)/, shell.env.HOME))
    if (!isDirectory(path)) throw new Error(`${target}: No such file or directory`)
    shell.cwd = realpathSync(path)
  },
  exit: (shell) => shell.exit(),
  exec: (shell, argv) => shell.become(argv[0] === '--' ? argv.slice(1) : argv),
  trap(shell) {
    shell.survivesInterrupt = true
  },
}

/** Programs that finish at once. Any other keeps running until it is interrupted. */
export const INSTANT_PROGRAMS = {
  true: nothing,
  clear: nothing,
  ls: nothing,
  false() {
    throw new Error()
  },
  echo: (_, args) => `${args.join(' ')}\n`,
  pwd: (shell) => `${shell.cwd}\n`,
  touch: (shell, args) => operands(args).forEach((file) => appendFileSync(resolve(shell.cwd, file), '')),
  mkdir: (shell, args) =>
    operands(args).forEach((to) => mkdirSync(resolve(shell.cwd, to), { recursive: true })),
}
