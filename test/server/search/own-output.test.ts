import t from 'tap'
import { gapMark, reopenMark } from '../../../common/output-marks.js'
import { ownOutputs } from '../../../server/search/text/own-output.js'

/** A line or a command is `text`, or `[text, second]` if its time matters. */
function outputsOf(shown, entered) {
  const timed = (each, second) => (Array.isArray(each) ? [each[0], each[1] * 1000] : [each, second * 1000])
  const lines = shown.map((each) => timed(each, 100)).map(([text, at]) => ({ text, at }))
  const commands = entered
    .map((each) => timed(each, 0))
    .map(([line, startedAt]) => ({ line, startedAt, cwd: '/code/api' }))
  return ownOutputs(lines, commands).map(
    (own) => own && [...lines.slice(own.from, own.to).map(({ text }) => text), ...[own.unended ?? []].flat()],
  )
}

const cases = {
  'each run of a repeated command has its own': [
    ['$ make', 'one', '$ make', 'two', '', 'three', '$ true', '$'],
    ['make', 'make', 'true'],
    [['one'], ['two', '', 'three'], []],
  ],
  'output that looks like a prompt is output': [
    ['$ yarn test', '$ jest', '100%', '$ ls', 'a ls', '50%'],
    ['yarn test', 'ls'],
    [
      ['$ jest', '100%'],
      ['a ls', '50%'],
    ],
  ],
  'empty and cancelled prompts are not': [
    ['me@box:~$ date', 'noon', 'me@box:~$', 'me@box:~$ sl^C', 'me@box:~$ cd a', 'me@box:~/a$'],
    ['date', 'cd a'],
    [['noon'], []],
  ],
  'nor is what a hidden or forgotten line printed': [
    ['$ date', 'noon', '$ …', 'private', '$ id', 'me', reopenMark, 'Welcome', '$'],
    ['date', 'id'],
    [['noon'], ['me']],
  ],
  'nor the upper line of a prompt': [
    [
      'api on main',
      '❯ date',
      'noon',
      '',
      'api on main',
      '❯',
      '',
      'api on main',
      '❯ pwd',
      '/code/api',
      '',
      'api',
      '❯',
    ],
    ['date', 'pwd'],
    [['noon'], ['/code/api']],
  ],
  'a line may wrap, have several rows, or a prompt at its right': [
    [
      '% echo one tw',
      'o',
      'one two',
      '% for a in b',
      'for> do echo $a; done',
      'b',
      '% id          09:30',
      'me',
      '%',
    ],
    ['echo one two', 'for a in b\ndo echo $a; done', 'id'],
    [['one two'], ['b'], ['me']],
  ],
  'further rows may follow any prompt, and bash reports them as one line': [
    [
      '❯ make &&',
      '∙ make test',
      'built',
      '❯ for a in b',
      '∙ do echo $a',
      '∙ done',
      'b',
      '❯ ls \\',
      '> -a',
      '.',
      '❯',
    ],
    ['make && make test', 'for a in b; do echo $a; done', 'ls -a'],
    [['built'], ['b'], ['.']],
  ],
  'or follow none, or one with words in it': [
    [
      '$ if a',
      'then',
      '  ls \\',
      '  -a',
      'fi',
      '.',
      '$ id \\',
      '(more) -u',
      '0',
      '$ id |',
      'zsh:2> wc',
      '1',
      '$',
    ],
    ['if a; then   ls   -a; fi', 'id -u', 'id |\nwc'],
    [['.'], ['0'], ['1']],
  ],
  'a last line may lack its end': [
    ['$ curl a', '{"a":1}$ curl b', '{"b":2}$'],
    ['curl a', 'curl b'],
    [['{"a":1}'], ['{"b":2}']],
  ],
  "a run whose echo scrolled away does not take an earlier run's": [
    [
      ['$ seq 1500', 10],
      ['first', 10],
      [gapMark, 50],
      ['1500', 50],
      ['$', 50],
    ],
    [
      ['seq 1500', 10],
      ['seq 1500', 40],
    ],
    [['first'], [gapMark, '1500']],
  ],
  "nor does the run before it take a gap, or its prompt's upper line": [
    ['api on main', '❯ date', 'noon', 'api on main', gapMark, '1500', '', 'api on main', '❯'],
    ['date', ['seq 1500', 40]],
    [['noon'], [gapMark, '1500']],
  ],
  'runs that are older than what is kept have nothing': [
    ['end of two', '$ make', 'three', '$'],
    ['make', 'make', 'make'],
    [undefined, ['end of two'], ['three']],
  ],
}

for (const [name, [shown, entered, expected]] of Object.entries(cases))
  t.test(name, async (t) => t.strictSame(outputsOf(shown, entered), expected))
