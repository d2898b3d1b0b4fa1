// The hook reads what few lines need from the data folder, since the plugin's own folder moves with each upgrade.
// An open shell keeps its hook through an upgrade. So a part that no longer suits earlier hooks takes a new name.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unlessMissing } from '../../common/errors.js'
import { packageRoot } from '../../common/release.js'

/** A loop over the names would cost a shell more than all else in a report, so they are written out. */
const listings = (names: string[]) => ({
  'listed.sh': `__retrace_names='${names.join(' ')}'
__retrace_list() { variables=${names.map((name) => `\${${name}:+${name}=$${name}\n}`).join('')}; }
__retrace_list
`,
  'listed.fish': `set -g __retrace_names ${names.join(' ')}
function __retrace_list -S
set folder $PWD
set variables "${names.map((name) => `${name}=$${name}\n`).join('')}"
end
__retrace_list
`,
})

/** `variables` are the names that the hook is to report. */
export function writeHookParts(shellsFolder: string, variables: string[]): void {
  const [from, to] = [join(packageRoot, 'shell', 'parts'), join(shellsFolder, 'parts')]
  const copies = readdirSync(from).map((name) => [name, readFileSync(join(from, name), 'utf8')] as const)
  mkdirSync(to, { recursive: true, mode: 0o700 })
  for (const [name, text] of [...Object.entries(listings(variables)), ...copies]) {
    const file = join(to, name)
    if (unlessMissing(() => readFileSync(file, 'utf8')) === text) continue
    // A shell must not read half of it.
    writeFileSync(`${file}.new`, text, { mode: 0o600 })
    renameSync(`${file}.new`, file)
  }
}
