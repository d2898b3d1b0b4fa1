// Transcripts shaped like real ones: most bytes are tools' results, and words follow Zipf's law.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { formats, jsonLines } from '../test/support/transcripts.js'
import { seededPicker } from './support.js'

const vocabularySize = 60_000
const commonWords =
  'the to a and is of in it that for this test with not file error on be we you function'.split(' ')
const agents = ['claude', 'claude', 'claude', 'codex', 'codex', 'pi']
const days = 90
const seed = 17

export const fullBytes = 2_000_000_000
export const accounts = ['.claude', '.codex', '.pi']

/** The words that a benchmark asks for. Each rare one is said once. */
export const rareWords = Array.from(
  { length: 20 },
  (_, index) => `zebrafish${String.fromCharCode(97 + index)}x`,
)
export const commonQueries = [
  'the',
  'test',
  'error',
  'file',
  'function',
  'the test',
  'error with',
  'not in file',
  'this function',
  'you',
]
export const hardQueries = {
  'the 64 commonest words': wordsOf(seededPicker(seed), 64 - commonWords.length).join(' '),
  'six words of nonsense': 'xkqzwv pqowjq zzmxnk qwpxoe lkjqsd mnbzxq',
  'a common word with a typo': 'fucntion',
}

/** The commonest first. */
function wordsOf(pick, inventedCount) {
  const syllable = () => 'bcdfghlmnprstvw'[pick(15)] + 'aeiou'[pick(5)] + (pick(3) ? '' : 'nrstl'[pick(5)])
  const invented = () => Array.from({ length: 2 + pick(3) }, syllable).join('')
  return [...commonWords, ...Array.from({ length: inventedCount }, invented)]
}

function writerOf(pick) {
  const words = wordsOf(pick, vocabularySize)
  const word = () => words[Math.floor(words.length ** (pick(1_000_000) / 1_000_000)) - 1]
  const capital = (text) => text[0].toUpperCase() + text.slice(1)
  const rarer = [
    () => `\`${word()}${capital(word())}${capital(word())}\``,
    () => `src/${word()}/${word()}_${word()}.ts:${pick(900)}`,
    () => `— ${word()}`,
    () => `${word()}.\n\n-`,
    () => (pick(20) ? `${word()},` : 'token'),
  ]
  return (count) =>
    Array.from({ length: count }, () => (pick(10) ? word() : rarer[pick(rarer.length)]())).join(' ')
}

/** Gives the lines of one turn after another. A third of the tools' results repeat an earlier one, as a file that is read again does. */
export function turnWriter(agent, turnsSeed = seed) {
  const [pick, format] = [seededPicker(turnsSeed), formats[agent]]
  const prose = writerOf(pick)
  const outputs = []
  const output = () => {
    if (outputs.length > 0 && pick(3) === 0) return outputs.at(-1 - pick(Math.min(outputs.length, 100)))
    outputs.push(
      Array.from({ length: 2 + pick(90) }, (_, line) => `${line}\t  const ${prose(10)}`).join('\n'),
    )
    return outputs.at(-1)
  }
  return (session) => {
    const time = new Date().toISOString()
    const steps = Array.from({ length: 1 + pick(8) }, () => [
      ...format.tool(session, output(), time),
      ...format.said(session, 'assistant', prose(5 + pick(100)), time),
    ])
    return jsonLines([...format.said(session, 'user', prose(5 + pick(50)), time), ...steps.flat()])
  }
}

/** Writes about so many bytes into a home's default accounts. Returns how much of that was said. */
export function writeCorpus(home, bytes) {
  const pick = seededPicker(seed)
  const prose = writerOf(pick)
  const toolOutput = Array.from(
    { length: 20_000 },
    (_, line) => `${line}\t  const ${prose(8)} = "${prose(2)}"`,
  ).join('\n')
  const totals = { bytes: 0, spokenBytes: 0, transcripts: 0 }
  let planted = 0
  while (totals.bytes < bytes) {
    const format = formats[agents[totals.transcripts++ % agents.length]]
    const session = { id: crypto.randomUUID(), cwd: `/code/project${pick(30)}` }
    let at = Date.now() - 86_400_000 * (1 + days * (totals.bytes / bytes))
    const time = () => new Date((at += 1000 + pick(20_000))).toISOString()
    const entries = format.first(session, time())
    const say = (role, text) => {
      totals.spokenBytes += text.length
      entries.push(...format.said(session, role, text, time()))
    }
    // Most conversations are short, and a few have tens of megabytes.
    for (let turns = Math.ceil(2 * 300 ** ((pick(1000) / 1000) ** 2)); turns > 0; turns--) {
      const isDue = planted < rareWords.length && totals.bytes >= (planted * bytes) / (rareWords.length + 1)
      say('user', `${prose(5 + pick(50))}${isDue ? ` ${rareWords[planted++]}` : ''}`)
      for (let steps = 1 + pick(8); steps > 0; steps--) {
        const from = pick(toolOutput.length - 10_000)
        entries.push(...format.tool(session, toolOutput.slice(from, from + 200 + pick(9000)), time()))
        say('assistant', prose(steps === 1 ? 50 + pick(250) : 5 + pick(30)))
      }
    }
    const path = join(home.path, format.account, format.path(session))
    const content = Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    utimesSync(path, at / 1000, at / 1000)
    totals.bytes += content.length
  }
  return totals
}
