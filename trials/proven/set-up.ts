// A round's shell, hook and settings, which follow from its seed alone unless a set-up is given.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { seededPicker } from '../../bench/support.js'

export function diceOf(seed) {
  // The picker's first numbers are alike for neighbouring seeds.
  const below = seededPicker(1 + ((seed * seed * 7919 + seed * 104_729) % 2_147_483_646))
  return { below, oneIn: (count) => below(count) === 0, oneOf: (choices) => choices[below(choices.length)] }
}

/** Six rounds in a row have each shell with the hook and without. bash's history gives its hook the most to get wrong. */
const shells = [
  ['bash', true],
  ['zsh', false],
  ['fish', true],
  ['bash', false],
  ['zsh', true],
  ['fish', false],
  ['bash', true],
  ['zsh', true],
  ['bash', true],
]

const sharing = 'PROMPT_COMMAND="history -a; history -c; history -r; $PROMPT_COMMAND"'
const sharingLast = `PROMPT_COMMAND="\${PROMPT_COMMAND:-:}"$'\\n''history -a; history -c; history -r'`

/** A round takes one of each list. Those with `after` come behind the hook in the profile. */
const habits = {
  bash: [
    ['', ...['ignoreboth', 'ignoreboth', 'ignoredups', 'erasedups'].map((value) => `HISTCONTROL=${value}`)],
    ['', `HISTIGNORE='*--private*'`],
    ['', 'shopt -s lithist'],
    ['', '', sharing, { after: sharing }, { after: sharingLast }],
    ['', '', 'set -o vi'],
  ],
  zsh: [
    ['', 'setopt share_history'],
    ['', 'setopt hist_ignore_space hist_ignore_dups'],
    ['', 'setopt hist_reduce_blanks'],
    ['', `HISTORY_IGNORE='*--private*'`],
    ['bindkey -e', 'bindkey -e', 'bindkey -v'],
  ],
  fish: [['', '', 'fish_vi_key_bindings; function fish_mode_prompt; end']],
}

function definitionsFor(shell) {
  const body = 'migrate ARGS && API_URL=inner deploy ARGS'
  return [
    `alias stage='deploy --to staging'`,
    shell === 'fish'
      ? `function ship; ${body.replaceAll('ARGS', '$argv')}; end`
      : `ship() { ${body.replaceAll('ARGS', '"$@"')}; }`,
  ]
}

/** The set-up in a folder, which trials/README.md describes. */
function givenIn(folder, root) {
  const given = JSON.parse(readFileSync(join(folder, 'set-up.json'), 'utf8'))
  const { shell, hook = true, before = [], after = [], prompt = '\\$$' } = given
  const source = hook ? [`source ${root}/shell/hook.${shell}`] : []
  return {
    ...given,
    hook,
    home: join(folder, 'home'),
    prompt: new RegExp(prompt),
    profile: [...before, ...definitionsFor(shell), ...source, ...after].join('\n'),
  }
}

export function setUpOf(seed, root, folder?) {
  const restoresAutomatically = seed % 4 === 3
  if (folder)
    return { ...givenIn(folder, root), restoresAutomatically, description: `seed ${seed}: ${folder}` }
  const { oneOf } = diceOf(seed)
  const [shell, hook] = shells.at((seed - 1) % shells.length)
  const chosen = habits[shell].map(oneOf).filter(Boolean)
  const before = chosen.filter(({ after }) => !after)
  const after = chosen.flatMap(({ after }) => after ?? [])
  const has = (pattern) => [...before, ...after].some((line) => pattern.test(line))
  const source = hook ? [`source ${root}/shell/hook.${shell}`] : []
  return {
    shell,
    hook,
    restoresAutomatically,
    prompt: /\$$/,
    ignoresPrivate: has(/--private/),
    sharesHistory: has(/history -r|share_history/),
    profile: [...definitionsFor(shell), ...before, ...source, ...after].join('\n'),
    description: [
      `seed ${seed}: ${shell}`,
      ...before,
      hook ? 'the hook' : 'no hook',
      ...after,
      ...(restoresAutomatically ? ['auto_restore'] : []),
    ].join(' · '),
  }
}
