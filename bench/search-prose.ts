// Conversations made of other people's prose, and the queries by which someone might look for each.
import { execFileSync } from 'node:child_process'
import { seededPicker } from './support.js'

const topicsPerSource = 250
/** Every so many conversations one runs over many topics, and so has nearly every word. */
const [longEvery, topicsInLong] = [15, 10]
const questions = ['#', 'Where did we talk about #?', 'What was that thing with #?', 'Why did I say that #?']

const wordsIn = (text) => text.toLowerCase().match(/\b[a-z]{4,}\b/g) ?? []

/** Leaves out code, tables and trailers. */
const paragraphsIn = (text) =>
  text
    .split(/\n\s*\n/)
    .filter((paragraph) => /^[A-Z][a-z]*[ ,]/.test(paragraph) && wordsIn(paragraph).length >= 5)
    .map((paragraph) => paragraph.replace(/\s+/g, ' ').trim())

function drawn(list, count, pick) {
  const left = [...list]
  return Array.from({ length: Math.min(count, left.length) }, () => left.splice(pick(left.length), 1)[0])
}

/** A topic is a run of one author's commits, or a document. Its `unsaid` sentence is about it, and is kept out of it. */
function topicsIn(repository, pick) {
  const git = (...args) =>
    execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: Infinity })
  const series = []
  for (const commit of git('log', '-z', '-n8000', '--no-merges', '--format=%ae%n%s%n%b').split('\0')) {
    const [author, subject, ...body] = commit.split('\n')
    const messages = paragraphsIn(body.join('\n'))
    if (messages.length === 0) continue
    if (series.at(-1)?.author !== author)
      series.push({ author, unsaid: subject.replace(/^\S+: /, ''), messages: [] })
    series.at(-1).messages.push(...messages)
  }
  const paths = git('ls-tree', '-rz', '--name-only', 'HEAD').split('\0')
  const documents = drawn(
    paths.filter((path) => /\.(md|rst|adoc)$/.test(path)),
    topicsPerSource,
    pick,
  ).map((path) => {
    const messages = paragraphsIn(git('show', `HEAD:${path}`))
    const [unsaid = ''] = messages.splice(pick(messages.length || 1), 1)
    return { unsaid: unsaid.split(/[.:;] /)[0], messages }
  })
  const isFit = ({ messages, unsaid }) =>
    messages.length >= 6 && wordsIn(unsaid).length >= 3 && unsaid.length < 200
  return [...drawn(series.filter(isFit), topicsPerSource, pick), ...documents.filter(isFit)]
}

const endings = [
  [/ies$|ied$/, 'y'],
  [/(ing|ed|s)$/, ''],
  [/(ing|ed)$/, 'e'],
  [/e?(ing|ed|s)?$/, 'ing'],
  [/e?(ing|ed|s)?$/, 'ed'],
  [/$/, 's'],
] as const

function slipsOf(pick) {
  const letter = () => String.fromCharCode(97 + pick(26))
  const slip = (change) => (word) => {
    const at = pick(word.length - 1)
    return word.slice(0, at) + change(word[at], word[at + 1]) + word.slice(at + 2)
  }
  const others = [(_, b) => b, (a, b) => a + a + b, (_, b) => letter() + b, (a, b) => a + letter() + b]
  return { swap: slip((a, b) => b + a), other: slip((a, b) => others[pick(others.length)](a, b)) }
}

/** Each conversation is a list of messages. Each query has the index of the conversation that it means. */
export function proseFrom(repositories, seed, queryCount) {
  const pick = seededPicker(seed)
  const all = repositories.flatMap((repository) => topicsIn(repository, pick))
  const left = drawn(all, all.length, pick)
  const groups = []
  while (left.length > 0) groups.push(left.splice(0, groups.length % longEvery ? 1 : topicsInLong))
  const conversations = groups.map((topics) => topics.flatMap(({ messages }) => messages))
  const vocabularies = conversations.map((messages) => new Set(wordsIn(messages.join(' '))))
  const spread = new Map()
  for (const word of vocabularies.flatMap((words) => [...words]))
    spread.set(word, (spread.get(word) ?? 0) + 1)

  const { swap, other } = slipsOf(pick)
  const targets = groups.flatMap((topics, meant) => topics.map((topic) => ({ ...topic, meant })))
  const queries = drawn(targets, queryCount, pick).flatMap(({ messages, unsaid, meant }) => {
    // Nobody searches for a word that most conversations have.
    const isTelling = (word) => spread.get(word) <= conversations.length / 5
    const words = drawn(
      messages.filter((message) => wordsIn(message).some(isTelling)),
      3,
      pick,
    ).flatMap((message) => drawn(wordsIn(message).filter(isTelling), 1, pick))
    const otherForm = (word) =>
      endings
        .map(([ending, next]) => word.replace(ending, next))
        .find((form) => spread.has(form) && !vocabularies[meant].has(form)) ?? word
    const withOne = (slip, slipped = pick(words.length)) =>
      words.map((word, at) => (at === slipped ? slip(word) : word))
    const rarest = [...new Set(wordsIn(unsaid))]
      .filter((word) => spread.has(word))
      .sort((a, b) => spread.get(a) - spread.get(b))
    return Object.entries({
      'words of three messages': words,
      'those in other forms': words.map(otherForm),
      'those with two letters of one swapped': withOne(swap),
      'those with two letters of each swapped': words.map(swap),
      'those with another slip in one': withOne(other),
      'a sentence that was not said': [
        questions[pick(questions.length)].split('#').join(unsaid.replace(/["`]|\.$/g, '')),
      ],
      'its three rarest words': rarest.slice(0, 3),
    }).map(([kind, parts]) => ({ kind, meant, text: parts.join(' ') }))
  })
  return { conversations, queries: queries.filter(({ text }) => text) }
}
