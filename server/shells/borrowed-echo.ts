// A shell that keeps its own folder and variables is given a launch's line in a wrapper, and zsh and fish echo that.
import { readLine } from '../model/shell-line.js'

/** As launch-script.ts writes them, behind the space that hides them from the history. A right-hand prompt may follow. */
const wrappers = {
  zsh: /^(.*?) \(eval "\$__retrace_context" && (.*)\)( *&)?(?= {4,}|$)/,
  fish: /^(.*?) __retrace_borrow && (.*?)()(?= {4,}|$)/,
}

/** The row as it would be if the user had typed the line. One that has only a part of a quoted line stays as it is. */
export function echoAsTyped(row: string): string {
  if (!row.includes('__retrace_')) return row
  for (const [shell, wrapper] of Object.entries(wrappers)) {
    const [whole, prompt = '', command = '', background = ''] = wrapper.exec(row) ?? []
    if (!whole || !prompt.endsWith(' ')) continue
    const isQuoted = command.startsWith("eval '")
    if (isQuoted && !command.endsWith("'")) continue
    const line = isQuoted ? readLine(command, shell).commands[0]?.words[1]?.text : command
    if (line) return prompt + line + background + row.slice(whole.length)
  }
  return row
}
