// A herdr in which one kind of agent can be talked to: the real one if AGENTS_PATH is set, or else its stand-in.
import { deepEqual } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { installStandIn } from '../../test/support/agents/install.js'
import { createShellScene } from '../../test/support/real-shells.js'
import { keysConfig } from '../../test/support/scene.js'
import { until } from '../../test/support/until.js'
import { createAccount, environmentFor, traitsOf } from './accounts.js'
import { startMockModel } from './mock-model.js'

export const areReal = Boolean(process.env.AGENTS_PATH)

export const realPathOf = (program) =>
  process.env.AGENTS_PATH.split(':')
    .map((folder) => join(folder, program))
    .find(existsSync)

/** What an agent asks at its first start in an account, and the keys that answer it. */
const firstQuestions: [RegExp, string[]][] = [
  [/esc to decline/, ['\x1b']],
  [/2\. Trust all/, ['2', '\r']],
  // Codex gets here if it has dropped the 2.
  [/t trust all/, ['t', '\x1b']],
]

export async function createDesk(
  t,
  program,
  { names = ['a', 'b'], herdrResumes = false, isReal = areReal, wordsSaid = 0, ...options } = {},
) {
  const model = await startMockModel(t)
  const scene = await createShellScene(t, {
    names,
    simulated: !isReal,
    config: `${keysConfig}\n[session]\nresume_agents_on_restore = ${herdrResumes}`,
    env: {
      ...environmentFor(model.url),
      IN_REAL_HERDR: (options.simulated === false && process.env.HERDR_BIN) || '',
      PATH: [isReal ? process.env.AGENTS_PATH : [], process.env.PATH].flat().join(':'),
    },
    ...options,
  })
  return deskAt(scene, program, { model, names, isReal, wordsSaid })
}

function deskAt(scene, program, shared) {
  const traits = traitsOf(program)
  const { agent, accountVariable, flagInSecond = '' } = traits
  const { model, names, isReal } = shared
  const { home, herdr, retrace, base, press, screenOf } = scene
  const install = (agent, variables, account) =>
    isReal
      ? execFileSync(resolve(process.env.HERDR_BIN), ['integration', 'install', agent], {
          env: { ...home.env, ...variables },
        })
      : scene.write(relative(home.path, traits.integration(account, home.path)), '')
  const setUp = { url: model.url, folders: names.map(home.directory), install }
  const [account, second] = [undefined, 'second'].map((name) =>
    createAccount(home, program, { ...setUp, name }),
  )
  if (!isReal) installStandIn(scene, agent)
  // The server runs opencode too, and finds it there.
  else if (agent === 'opencode') symlinkSync(realPathOf(program), join(home.directory('bin'), agent))

  const waitFor = (paneId, check, what) =>
    until(check, what, isReal ? 90_000 : 15_000).catch(async (error) => {
      throw new Error(
        `${error.message}. The screen of ${paneId}:\n${(await screenOf(paneId)).trimEnd().slice(-2500)}`,
      )
    })
  const statusOf = async (pane_id) => (await herdr.call('pane.get', { pane_id })).pane.agent_status
  const conversations = async (query = '') => (await retrace.get(`${base}/conversations${query}`)).items
  const conversationIn = async (paneId) => (await conversations(`?herdrPaneId=${paneId}`))[0]
  const input = async (pane_id) => {
    const { read } = await herdr.call('pane.read', { pane_id, source: 'recent', lines: 60, format: 'ansi' })
    return traits.inputIn(read.text.replaceAll('\r', ''))
  }

  const desk = {
    ...scene,
    agent,
    isReal,
    traits,
    model,
    account,
    second,
    /** The desk of another kind of agent, in the same herdr and with the same model. */
    beside: (other) => deskAt(scene, other, shared),
    /** A line's prefix that chooses the second account. */
    inSecond: `${accountVariable}=${second}`,
    lineInSecond: `${accountVariable}=${second} ${agent} ${flagInSecond}`.trim(),
    waitFor,
    input,
    conversations,
    conversationIn,
    isRunning: async (paneId) => (await scene.pane(paneId))?.program !== undefined,
    ended: (paneId) => waitFor(paneId, async () => !(await desk.isRunning(paneId)), 'the agent to end'),
    reaches: (paneId, status) =>
      waitFor(paneId, async () => status.test(await statusOf(paneId)), `the status ${status}`),
    /** Runs a command on the pane's conversation. */
    on: async (paneId, command, ...flags) =>
      retrace.cli([command, (await conversationIn(paneId)).id, ...flags]),

    async ready(paneId) {
      let answeredAt = 0
      const isReady = async () => {
        const { read } = await herdr.call('pane.read', { pane_id: paneId, source: 'visible' })
        const [question, keys] = firstQuestions.find(([question]) => question.test(read.text)) ?? []
        // Codex names its model once it takes messages.
        if (!question && agent === 'codex' && !read.text.includes('mock default')) return false
        if (!question) return (await input(paneId)) === '' && /idle|done/.test(await statusOf(paneId))
        // A question that has only just been drawn may drop its answer.
        if (Date.now() - answeredAt < 3000) return false
        for (const key of keys) await press(paneId, key)
        answeredAt = Date.now()
      }
      await waitFor(paneId, isReady, 'an empty input box')
    },

    async begin(paneId, line = agent) {
      await scene.start(paneId, line)
      await desk.ready(paneId)
    },

    /** Types a new code word, and returns it without sending it. */
    async draft(paneId) {
      const word = `codeword${++shared.wordsSaid}`
      await desk.ready(paneId)
      await herdr.call('pane.send_input', { pane_id: paneId, text: word })
      await waitFor(paneId, async () => (await input(paneId)) === word, 'the typed text')
      return word
    },

    /** Sends what is typed, and returns the model's view of that turn. `plan` is what the model does about it. */
    async send(paneId, word, plan?) {
      if (plan) model.plans.set(word, plan)
      let pressedAt = 0
      const hasArrived = async () => {
        // Gemini CLI drops an Enter that comes while it draws what was typed.
        if (Date.now() - pressedAt > 3000 && (await input(paneId)) === word) {
          await press(paneId, '\r')
          pressedAt = Date.now()
        }
        return model.turns.find(({ words }) => words.at(-1) === word)
      }
      const turn = await waitFor(paneId, hasArrived, 'the message to arrive')
      const showsReply = async () => {
        const screen = await screenOf(paneId)
        // pi stops following its output in a small pane.
        if (screen.includes('Jump to latest message')) await press(paneId, '\x1b[1;5F')
        // So can Copilot CLI, with no sign of it.
        if (agent === 'copilot') await press(paneId, '\x1b[6~')
        return screen.includes(`Heard ${turn.words.length} words`)
      }
      if (!plan) await waitFor(paneId, showsReply, 'the reply')
      const isWritten = async () => {
        const transcript = readFileSync((await conversationIn(paneId)).transcriptPath, 'utf8')
        return transcript
          .slice(transcript.search(`${word}\\b|$`))
          .includes(`Heard ${turn.words.length} words`)
      }
      if (!plan && traits.writesLate) await waitFor(paneId, isWritten, 'the reply in the transcript')
      return turn
    },

    say: async (paneId, plan?) => desk.send(paneId, await desk.draft(paneId), plan),

    /** Starts an agent, says something to it, and waits until retrace has the transcript. Returns the words said. */
    async converse(paneId, line = agent) {
      await desk.begin(paneId, line)
      const { words } = await desk.say(paneId)
      await desk.known(paneId)
      return words
    },

    async known(paneId) {
      const isKnown = ({ running, transcriptPath }) => running && transcriptPath
      await waitFor(
        paneId,
        async () => isKnown(await conversationIn(paneId)),
        'retrace to know the conversation',
      )
      await desk.ready(paneId)
    },

    async loaded(paneId, words) {
      const hasLoaded = async () => (await screenOf(paneId)).split(/^\$ /m).at(-1).includes(words.at(-1))
      if (traits.loadsLate && words.length > 0) await waitFor(paneId, hasLoaded, 'the earlier messages')
    },

    /** Says something more, and proves by the model's view that the agent has exactly these earlier words. */
    async remembers(paneId, words, when) {
      await desk.loaded(paneId, words)
      const turn = await desk.say(paneId)
      deepEqual(
        turn.words.slice(0, -1),
        words,
        `${agent} in ${paneId} ${when}: ${turn.words} does not follow ${words}`,
      )
      await desk.ready(paneId)
      return turn.words
    },

    async jobIn(pane_id) {
      const { process_info } = await herdr.call('pane.process_info', { pane_id })
      return process_info.foreground_processes.map(({ pid }) => pid)
    },

    async reboot() {
      await scene.observed()
      await herdr.saved()
      await scene.restart(() => herdr.crash())
    },
  }
  return desk
}
