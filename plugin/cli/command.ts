import { realpathSync } from 'node:fs'
import { InvalidArgumentError, type Command } from 'commander'
import { age, printable } from '../../common/text.js'
import { widthOf } from '../../common/width.js'
import { render, type PrintedLine } from './colour.js'

export interface CommonOptions {
  json?: boolean
  partition?: string
}

/** The user asked for something that cannot be meant. Exits with 2. */
export class Misuse extends Error {}

/** Adds a command with the options that all of them take. */
export function addCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--json', 'print JSON')
    .option('--partition <id>', 'default: this herdr, else the only live one', pathSegment)
}

/** For an argument that goes into a URL's path, where dots alone would climb it. */
export function pathSegment(text: string): string {
  if (/^\.{0,2}$/.test(text)) throw new InvalidArgumentError('It must not be empty, "." or "..".')
  return text
}

/** As the shell spells it. A folder that has been removed can still be searched. */
export function currentFolder(): string {
  const { PWD = '/' } = process.env
  try {
    return realpathSync(PWD) === process.cwd() ? PWD : process.cwd()
  } catch {
    return PWD
  }
}

/** JSON.stringify leaves DEL and the C1 controls as they are, and some terminals obey them. */
export function jsonText(data: unknown): string {
  const escape = (control: string) => `\\u00${control.charCodeAt(0).toString(16)}`
  return JSON.stringify(data, null, 2).replace(/[\u007f-\u009f]/g, escape)
}

/** Prints the data for programs, or the lines for people. */
export function print({ json }: CommonOptions, data: unknown, lines: PrintedLine[]): void {
  console.log(json ? jsonText(data) : lines.map(render).join('\n'))
}

export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable))
  const widths: number[] = []
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))))
  return cells.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)))
      .join('  ')
      .trimEnd(),
  )
}

/** A list as JSON, or a row for each item. */
export function printList<Item>(
  options: CommonOptions,
  items: Item[],
  rowOf: (item: Item) => string[],
  none: string,
): void {
  print(options, { items }, items.length > 0 ? columns(items.map(rowOf)) : [none])
}

export const ago = (time: string) => `${age(time)} ago`
