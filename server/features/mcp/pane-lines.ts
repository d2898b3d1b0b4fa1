// A pane may have been in several repositories, and its output is one text.
import type { Pane } from '../../model/workspace.js'
import type { CommandRow } from '../../search/tables/commands.js'
import { timeOf } from '../../search/tables/word-index.js'
import { ownOutputs, type TimedLine } from '../../search/text/own-output.js'
import type { FolderScope } from './scope.js'

/** Most panes begin with one, typed in some other folder. */
const onlyMoves = /^(cd|pushd|popd|z)\b[^;&|\n]*$/

/** Nothing if all of the pane's output is in the scope. Otherwise a filter that keeps what the commands in the scope printed. */
export async function lineFilterFor({ holds }: FolderScope, pane: Pane, commands: CommandRow[]) {
  const entered = commands.map(({ id, launch: { line = '', cwd } }) => ({ line, cwd, startedAt: timeOf(id) }))
  const [isHere, ...areHeld] = await Promise.all([pane, ...entered].map(({ cwd }) => holds(cwd)))
  if (isHere && entered.every(({ line }, index) => areHeld[index] || onlyMoves.test(line))) return undefined
  return <Line extends TimedLine>(lines: Line[]): Line[] =>
    ownOutputs(lines, entered).flatMap((own, index) =>
      own && areHeld[index] ? lines.slice(own.echo ?? own.from, own.to) : [],
    )
}
