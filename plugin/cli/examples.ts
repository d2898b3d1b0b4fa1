import type { Command } from 'commander'
import { columns } from './command.js'

/** Arguments and what they do, by command. A command's first one is its most common use. */
const examples: Record<string, [string, string][]> = {
  history: [['--scope tab', 'the tabs visited, newest first']],
  last: [
    ['', 'go to the previous workspace'],
    ['--scope pane', 'go to the previous pane, anywhere'],
  ],
  back: [['', 'go to the tab before this one']],
  forward: [['', 'undo a "back"']],
  search: [
    ['FAIL login', 'wherever they were seen'],
    ['--failed --in . --since yesterday', 'what went wrong here'],
    ['--file src/app.ts', 'who changed that file'],
  ],
  show: [
    ['reviewer --last 1', 'what the agent of that name last said'],
    ['ID > talk.md', 'a conversation as Markdown'],
  ],
  output: [['pane_5d1c07a9e24f', 'by the id of a hit']],
  unread: [['', 'the most urgent first']],
  mark: [
    ['', 'come back to this pane later'],
    ['reviewer --read', 'the agent of that name needs no look'],
  ],
  closed: [['--json', 'for a script']],
  reopen: [
    ['', 'bring back what was closed last'],
    ['--cwd ~/code', 'even if its directory is gone'],
  ],
  restore: [
    ['--dry-run', 'show what would come back'],
    ['--only api web', 'restore two workspaces'],
    ['--map /old=/new', 'after moving a folder'],
    ['--run all --remember', 'run and approve the offers'],
    ['--from-save friday', 'restore a save'],
    ['--from-partition ssh:devbox', "copy that host's workspaces"],
  ],
  offers: [['', 'what waits to be run, and where']],
  approvals: [['--remove approval_5d1c07a9e24f', 'withdraw it']],
  forget: [['--save friday', 'delete a save']],
  save: [['friday', 'keep what is open now']],
  saves: [['--partition local~work', 'those of herdr\'s session "work"']],
  open: [['review:42 -- git log', "focus that key's tab, or open it"]],
  tabs: [['--json', 'for a script']],
  conversations: [['--json', 'for a script']],
  resume: [
    ['', "resume this pane's conversation"],
    ['ID --restart', 'as launched, if herdr has resumed it'],
    ['ID --account ~/.work', 'carry on under another account'],
    ['ID --here', "carry on with another host's"],
  ],
  park: [['ID', 'free its memory until it is resumed']],
  fork: [['ID', 'try another way beside it']],
  report: [['claude < hook-input.json', "as an agent's hook does"]],
  host: [
    ['add me@devbox', "mirror that machine's sessions"],
    ['list', 'which are live, and why not'],
  ],
  'host add': [
    ['devbox', 'from your SSH config'],
    ['build ssh://ci@build.example.com:2222', 'and name it'],
  ],
  'host list': [['--json', 'for a script']],
  'host remove': [['devbox --forget', 'and delete its mirrors']],
  import: [
    ['orca --dry-run', 'show what Orca would bring'],
    ['sesh', "continue herdr-sesh's history"],
    ['resurrect old.json', 'make a save of that snapshot'],
  ],
  mcp: [['', 'for an agent to start; "retrace setup --mcp" tells them']],
  skill: [['> SKILL.md', "for a folder among your agent's skills"]],
  status: [
    ['', 'what is open, lost and closed'],
    ['--partition local~work', 'for one session'],
  ],
  endpoint: [['--json', 'the socket, and your partition']],
  setup: [
    ['', 'choose on one screen'],
    ['--yes --all', 'take all that it recommends, without asking'],
    ['--undo', 'take it all back'],
  ],
  'shell-init': [['zsh', 'print the hook for zsh']],
  doctor: [['', 'find out why something does not work']],
  serve: [['--port 7878', 'also listen on 127.0.0.1:7878']],
  stop: [['', 'until the next key, move or command']],
}

const firstSteps = ['setup', 'status', 'last', 'reopen', 'restore', 'open', 'doctor']

function section(entries: [name: string, example: [string, string]][]): string {
  const rows = entries.map(([name, [args, effect]]) => ['', `retrace ${name} ${args}`, effect])
  return ['', 'Examples:', ...columns(rows)].join('\n')
}

export function addExamples(program: Command): void {
  const entriesOf = (name: string) =>
    (examples[name] ?? []).map((example): [string, [string, string]] => [name, example])
  program.addHelpText('after', () => section(firstSteps.flatMap((name) => entriesOf(name).slice(0, 1))))
  const addBelow = (parent: Command, prefix = '') => {
    for (const command of parent.commands) {
      const name = prefix + command.name()
      command.addHelpText('after', () => section(entriesOf(name)))
      addBelow(command, `${name} `)
    }
  }
  addBelow(program)
}
