// A small coding agent that goes by the name it was started with. It draws an input box, talks to the mock model,
// keeps a transcript and reports its session to herdr.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { append, habits } from './habits.mjs'

const [, program, ...args] = process.argv
const agent = basename(program)
const habit = habits[agent]
const { account } = habit
if (habit.chores?.[args[0]]) {
  habit.chores[args[0]](account, ...args.slice(1))
  process.exit()
}
if (habit.hidesArguments) process.title = agent
while (habit.lock && existsSync(habit.lock)) await delay(50)

const earlier = habit.earlier(args)
const words = earlier.id ? habit.load(account, earlier.id) : []
if (!words && habit.failsAfterMs) {
  process.stdout.write(`\x1b[?1049h${habit.whileStarting?.join('\n') ?? ''}`)
  await delay(habit.failsAfterMs)
  console.log(`\x1b[?1049lNo conversation found with the id ${earlier.id}`)
  process.exit(1)
}
const isForkLate = earlier.isFork && habit.forksAfterMs
const said = isForkLate ? [] : (words ?? [])
const id = earlier.id && !earlier.isFork ? earlier.id : (habit.newId?.(account, randomUUID()) ?? randomUUID())
let unstored = earlier.isFork ? [...said] : []

/** A daemon keeps the pane of the agent that started it. */
function reportedPane() {
  const file = join(account, 'daemon')
  if (!habit.hasDaemon || args.includes('--no-daemon')) return process.env.HERDR_PANE_ID
  if (!existsSync(file)) writeFileSync(file, process.env.HERDR_PANE_ID)
  return readFileSync(file, 'utf8')
}
const pane_id = reportedPane()

/** Real herdr takes a session from such an agent only with its status. The simulator reads that from the screen. */
const reportsStatus = habit.reportsStatus && process.env.IN_REAL_HERDR
let [seq, reports, reportedState] = [Date.now() * 1000]

function tellHerdr(method, more) {
  const session = id.startsWith('/') ? { agent_session_path: id } : { agent_session_id: id }
  const order = reportsStatus && { seq: ++seq }
  const params = { pane_id, source: `herdr:${agent}`, agent, ...order, ...session, ...more }
  const send = (resolve) =>
    connect(process.env.HERDR_SOCKET_PATH)
      .on('error', resolve)
      .on('data', resolve)
      .on('close', resolve)
      .write(`${JSON.stringify({ id: '1', method, params })}\n`)
  reports = Promise.resolve(reports).then(() => new Promise(send))
}

function report() {
  tellHerdr('pane.report_agent_session', { session_start_source: 'resume' })
  reportedState = undefined
  reportStatus()
}

function reportStatus() {
  const state = awaitedCommand ? 'blocked' : status ? 'working' : 'idle'
  if (!reportsStatus || !reports || state === reportedState) return
  tellHerdr('pane.report_agent', { state: (reportedState = state) })
}

/** With the words by which herdr knows a question of each agent. */
const question = ['△ Permission required', 'Do you want to proceed?', '1. Yes']
let [typed, status, awaitedCommand, interruption] = ['', '']
const shown = [...said.map((word) => `› ${word}`)]
function draw() {
  reportStatus()
  const end = awaitedCommand ? question : [status, ...habit.box(typed, said.length === 0)]
  process.stdout.write(`${habit.title?.(status) ?? ''}\x1b[H\x1b[J${[...shown, ...end].join('\r\n')}`)
}

async function send(text) {
  for (const each of [...unstored, text]) habit.store(account, id, each)
  if (habit.hasDaemon)
    append(join(account, 'history.jsonl'), { session_id: id, ts: Math.floor(Date.now() / 1000) })
  if (!habit.reportsAtStart) report()
  unstored = []
  said.push(text)
  shown.push(`› ${text}`)
  await askModel()
}

async function askModel() {
  const { signal } = (interruption = new AbortController())
  status = 'Working... (esc to interrupt)'
  const tools = [
    {
      name: args
        .filter((word) => !word.includes(earlier.id ?? '\0') && !/^(--resume|resume|--session)$/.test(word))
        .join(' '),
    },
  ]
  const reply = await fetch(`${process.env.MOCK_URL}/v1/completions`, {
    method: 'POST',
    body: JSON.stringify({ messages: said, tools }),
    signal,
  }).catch((error) => {
    if (!signal.aborted) throw error
  })
  if (!reply) return
  const { content, tool_calls: [call] = [] } = JSON.parse(/^data: (.*)/.exec(await reply.text())[1])
    .choices[0].delta
  awaitedCommand = call && JSON.parse(call.function.arguments).command
  habit.storeReply(account, id, content, awaitedCommand)
  status = ''
  shown.push(content ?? '')
  draw()
}

/** Until then the agent is in a new conversation, and a message keeps it there. */
function enterFork() {
  if (said.length > 0) return
  said.push(...words)
  unstored = [...words]
  draw()
}

function quit() {
  process.stdout.write('\x1b[?1049l')
  process.exit(0)
}

function enter() {
  if (awaitedCommand) {
    spawn('sh', ['-c', awaitedCommand], { stdio: 'ignore' })
    void askModel()
  } else if (typed === '/quit') quit()
  else if (typed) void send(typed)
  ;[typed, awaitedCommand] = ['']
}

function interrupt() {
  interruption?.abort()
  ;[status, awaitedCommand] = ['']
}

if (!habit.hasDaemon) process.on('SIGTERM', quit)
process.stdin.setRawMode(true).on('data', (keys) => {
  for (const key of String(keys)) {
    if (key === '\r') enter()
    else if (key === '\x03') quit()
    else if (key === '\x1b') interrupt()
    else typed += key
  }
  draw()
})
process.stdout.write('\x1b[?1049h')
draw()
if (isForkLate) setTimeout(enterFork, habit.forksAfterMs)
// herdr takes a session from some agents only once it has detected them.
if (habit.reportsAtStart) setTimeout(report, 200)
