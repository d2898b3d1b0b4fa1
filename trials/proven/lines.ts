// What the user types. Each line has a tag of its own as an argument, by which its runs and offers are known.

export const tagIn = (text = '') => /\bjob\d+x\b/.exec(text)?.[0]

const endings = [
  '',
  '',
  ' --port 80',
  ' hermes --dry-run',
  ' --agent claude --dry-run',
  ' /home/pi codex 5',
  ` 'two  spaces' "it's"`,
  ` '' last`,
  ` 'a;b|c $HOME *' é`,
  ' "$AWS_PROFILE" end',
]

const line = (text, ...programs) => ({ text, programs })

/** Each takes a program that lasts, and its arguments. Even plain `sh` knows these. */
const plainForms = [
  (name, args) => line(`${name} ${args}`, name),
  (name, args) => line(`PORT=4000 ${name} ${args}`, name),
  (name, args) => line(`API_URL=outer ${name} ${args}`, name),
  (name, args) => line(`bash ~/bin/${name} ${args}`, name),
  (name, args) => line(`echo some input | ${name} ${args}`, name),
]

const forms = [
  ...plainForms,
  (name, args) => line(`env AWS_PROFILE=once ${name} ${args}`, name),
  (name, args) => line(`${name} ${args} <~/input`, name),
  (name, args) => line(`migrate ${args} | ${name} ${args}`, 'migrate', name),
  (name, args) => line(`API_URL=outer ${name} ${args} 2>&1 | sink ${args}`, name, 'sink'),
  (name, args) => line(`migrate ${args} && ${name} ${args}`, 'migrate', name),
  (name, args) => line(`cd ~/elsewhere && ${name} ${args}`, name),
  (name, args) => line(`export AWS_PROFILE=inline; ${name} ${args}`, name),
  (name, args) => line(`${name} \\\n  ${args} \\\n  --last`, name),
  (name, args) => line(`${name} ${args} 'first\n\n  third'`, name),
  (_, args) => line(`stage ${args}`, 'deploy'),
  (_, args) => line(`ship ${args}`, 'migrate', 'deploy'),
  (_, args) => line(`less ${tagIn(args)}`, 'less'),
  (_, args) => line(`migrate ${args}; less ${tagIn(args)}`, 'migrate', 'less'),
]

const posixForms = [
  (name, args) => line(`${name} ${args} <<END\none  $AWS_PROFILE\n  # two\nEND`, name),
  (name, args) => line(`for each in one\ndo\n  ${name} ${args} $each\ndone`, name),
]

const fishForms = [(name, args) => line(`for each in one\n${name} ${args} $each\nend`, name)]

export function linesFor({ shell, ignoresPrivate, isOneRowOnly }, { oneOf }, newTag) {
  const isAllowed = (form) => !isOneRowOnly || !form('serve', 'job0x').text.includes('\n')
  const from = (choices) =>
    oneOf(choices.filter(isAllowed))(oneOf(['serve', 'deploy']), newTag() + oneOf(endings))
  const plain = () => from(plainForms)
  const quick = () => line(`migrate ${newTag()} --reset${oneOf(endings)}`, 'migrate')

  return {
    plain,
    quick,
    probe: () => line(`probe ${newTag()}`, 'probe'),
    lasting: () => from([...forms, ...(shell === 'fish' ? fishForms : posixForms)]),

    background() {
      const { text, programs } = plain()
      return line(`${text} &`, ...programs)
    },

    hidden() {
      const { text, programs } = plain()
      const hiding = oneOf([` ${text}`, ignoresPrivate ? `${text} --private` : ` ${text}`])
      return { ...line(hiding, ...programs), isHidden: true }
    },

    /** bash takes a pasted block as several lines, so an indented one is hidden. The other shells take it as one. */
    block() {
      const [first, second, indent] = [quick(), plain(), oneOf(['', '  '])]
      if (shell === 'bash') return [first, { ...second, text: indent + second.text, isHidden: indent !== '' }]
      const text = `${first.text}\n${indent}${second.text.replace(tagIn(second.text), tagIn(first.text))}`
      return [line(text, 'migrate', ...second.programs)]
    },
  }
}
