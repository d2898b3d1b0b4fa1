import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listTranscripts } from '../../server/agents/reading/listing.js'
import { OpenTranscript } from '../../server/agents/reading/open.js'
import { TranscriptReader } from '../../server/agents/reading/reader.js'
import { createHome } from './home.js'
import { jsonLines } from './transcripts.js'

/** A message in one line: `user: words`, `agent: [Bash $ ls]` or `agent: [Edit > a.ts]`. */
export function brief({ speaker, text, tools = [] }) {
  const calls = tools.map(
    ({ name, input, files, command }) =>
      `[${name} ${files ? `> ${files}` : command ? `$ ${command}` : input}]`,
  )
  return `${speaker}: ${[text, ...calls].filter(Boolean).join(' ')}`
}

/** A zstd frame whose blocks are stored as they are. */
export function packed(text) {
  const [content, blockBytes] = [Buffer.from(text), 128 * 1024]
  const pieces = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38])]
  for (let at = 0; at < content.length; at += blockBytes) {
    const [block, header] = [content.subarray(at, at + blockBytes), Buffer.alloc(3)]
    header.writeUIntLE(block.length * 8 + +(at + blockBytes >= content.length), 0, 3)
    pieces.push(header, block)
  }
  return Buffer.concat(pieces)
}

/** An empty account, and the reader on it, in this process. */
export function createAccount(t, agent) {
  const home = createHome(t)
  const account = { agent, account: home.directory('account') }
  const reader = new TranscriptReader()
  const find = (sessionId, told?) => {
    const found = reader.find(account, sessionId, told)
    return typeof found === 'string' ? found : found.transcript
  }
  return {
    home,
    folder: account.account,
    reader,
    find,
    /** A list is written as JSON lines, and an object as JSON. */
    write(name, content) {
      const path = join(account.account, name)
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(
        path,
        isRaw ? content : Array.isArray(content) ? jsonLines(content) : JSON.stringify(content),
      )
      return path
    },
    list: () => listTranscripts(account),
    /** Every conversation as the index reads it: its facts, and what was `said`. */
    readAll: () =>
      listTranscripts(account).map((listed) => {
        const facts = {}
        const entries = [...new OpenTranscript(listed).entries(0, facts)]
        return {
          path: listed.path,
          ...facts,
          said: entries.flatMap(({ message }) => (message ? brief(message) : [])),
        }
      }),
  }
}
