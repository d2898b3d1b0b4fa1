import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { createHome } from '../test/support/home.js'
import { mcpCommand } from '../test/support/mcp.js'
import { createShellScene } from '../test/support/real-shells.js'
import { searchIn } from '../test/support/search.js'
import { transcriptOf } from '../test/support/transcripts.js'
import { until } from '../test/support/until.js'
import { median, ms, ratioRow, seededPicker, timed, withTeardown } from './support.js'

const [starts, searches, conversations] = [30, 300, 300]

/** A bare client, so that the times are those of `retrace mcp`. */
async function start(options) {
  const child = spawn(mcpCommand[0], mcpCommand.slice(1), { ...options, stdio: ['pipe', 'pipe', 'inherit'] })
  const lines = createInterface(child.stdout)
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  let id = 0
  const ask = async (method, params?) => {
    send({ id: ++id, method, params })
    return JSON.parse((await once(lines, 'line'))[0]).result
  }
  const clientInfo = { name: 'bench', version: '1' }
  const { instructions } = await ask('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo,
  })
  send({ method: 'notifications/initialized' })
  const { tools } = await ask('tools/list')
  return { ask, tools, instructions, end: () => (child.stdin.end(), once(child, 'close')) }
}

async function startRows(t) {
  const { env, path: cwd } = createHome(t)
  const [ours, empty] = [[], []]
  let server
  while (ours.length < starts) {
    ours.push(await timed(async () => (server = await start({ cwd, env }))))
    await server.end()
    empty.push(await timed(() => once(spawn(process.execPath, ['-e', ''], { env }), 'close')))
  }
  const list = JSON.stringify(server.tools)
  const texts = server.tools.flatMap((tool) => [tool, ...Object.values(tool.inputSchema.properties)])
  const bytes = Buffer.byteLength(
    server.instructions + texts.map(({ description = '' }) => description).join(''),
  )
  return [
    ratioRow(
      'From its start to the list of tools, against an empty Node start',
      median(ours),
      median(empty),
      4,
    ),
    {
      measure: "The descriptions of the three tools and their arguments, with the server's instructions",
      result: `${bytes} bytes; the whole list as JSON has ${Buffer.byteLength(list)}`,
      target: 'under 2 kB',
      met: bytes < 2000,
    },
  ]
}

/** A repository has a third of the conversations, in three folders, and two panes with commands and output. */
async function searchRow(t) {
  const { home, herdr, retrace, enter, prompt } = await createShellScene(t)
  const [cwd, pick] = [home.directory('a'), seededPicker()]
  execFileSync('git', ['init', '-q', cwd])
  const sentence = () => Array.from({ length: 30 }, () => `word${pick(500)}`).join(' ')
  for (let index = 0; index < conversations; index++) {
    const talk = transcriptOf(home, 'claude', {
      cwd: home.directory(`${'abc'[index % 3]}/${['', 'src', 'docs'][pick(3)]}`),
    })
    for (let turn = 0; turn < 10; turn++) talk.say(sentence())
  }
  await enter('w2:p1', 'cd ../a')
  for (const pane of ['w1:p1', 'w2:p1'])
    await prompt(pane).then(() => herdr.type(pane, `seq -f 'printed word%g' 0 499`))
  const { search, ask, found } = searchIn(retrace)
  await found('printed word499', 'output')
  await until(async () => !(await ask('word1')).stillIndexing, 'the index', 120_000)

  const server = await start({
    cwd,
    env: { ...retrace.env, HERDR_SOCKET_PATH: herdr.socket, HERDR_PANE_ID: 'w1:p1' },
  })
  t.teardown(server.end)
  const [ours, direct] = [[], []]
  while (ours.length < searches) {
    const query = `word${pick(500)} word${pick(500)}`
    const viaTool = async () => {
      const { content } = await server.ask('tools/call', { name: 'search', arguments: { query } })
      if (!content[0].text.includes('transcript_')) throw new Error(content[0].text)
    }
    // The second of the two finds the index's pages warm.
    const turns = [
      [ours, viaTool],
      [direct, () => search(query, { repository: cwd })],
    ]
    for (const [times, work] of ours.length % 2 ? turns : turns.toReversed()) times.push(await timed(work))
  }
  const more = median(ours) - median(direct)
  return {
    measure: 'A search, against the same over HTTP',
    result: `${ms(more)} more (${ms(median(ours))} against ${ms(median(direct))})`,
    target: 'at most 5 ms more',
    met: more <= 5,
  }
}

export const mcp = async () => [...(await withTeardown(startRows)), await withTeardown(searchRow)]
