// A conversation outlives its transcript, its account and its machine. The model's view of the earlier words is the proof.
import { deepEqual, equal, match } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createMachine } from '../../test/support/ssh.js'
import { environmentFor } from './accounts.js'
import { createDesk } from './desk.js'

async function succeeds({ retrace }, ...args) {
  const { code, stdout, stderr } = await retrace.cli(args)
  equal(code, 0, `retrace ${args.join(' ')}: ${stdout}${stderr}`)
  return stdout
}

const resumes = async (desk, ...args) => JSON.parse(await succeeds(desk, 'resume', ...args, '--json'))

async function park(desk, paneId) {
  await desk.known(paneId)
  const conversation = await desk.conversationIn(paneId)
  await succeeds(desk, 'park', conversation.id)
  return conversation
}

/** The hits for a word, once `isRight`. */
async function hitsFor(desk, word, isRight = (hits) => hits.length > 0) {
  const find = async () => {
    const { items } = JSON.parse(await succeeds(desk, 'search', word, '--exact', '--json'))
    const hits = items.filter(({ kind }) => kind === 'conversation')
    return isRight(hits) && hits
  }
  return desk.waitFor('w1:p1', find, `a hit for ${word}`)
}

function deleteSession({ home, agent }, sessionId) {
  const env = { ...home.env, ...environmentFor('') }
  execFileSync(join(home.path, 'bin', agent), ['session', 'delete', sessionId], {
    env,
    cwd: join(home.path, 'b'),
    stdio: 'ignore',
  })
}

export async function afterDeletion(t, program) {
  const desk = await createDesk(t, program)
  let words = await desk.converse('w2:p1')
  const parkAndDelete = async (paneId) => {
    const { transcriptPath, sessionId } = await park(desk, paneId)
    if (desk.traits.carrying.exporting) deleteSession(desk, sessionId)
    else rmSync(transcriptPath)
  }
  await parkAndDelete('w2:p1')
  const [hit] = await hitsFor(desk, words[0])
  match(await succeeds(desk, 'show', hit.id), new RegExp(words[0]))
  equal((await resumes(desk, hit.id)).herdrPaneId, 'w2:p1')
  words = await desk.remembers('w2:p1', words, 'after a deletion')

  await parkAndDelete('w2:p1')
  await desk.herdr.call('workspace.close', { workspace_id: 'w2' })
  const { herdrPaneId } = await resumes(desk, hit.id)
  await desk.remembers(herdrPaneId, words, 'after a second deletion, in a new pane')
}

export async function otherAccount(t, program) {
  const desk = await createDesk(t, program)
  let words = await desk.converse('w2:p1')
  const { id } = await desk.conversationIn('w2:p1')
  match(
    (await desk.retrace.cli(['resume', id, '--account', desk.second])).stderr,
    /Park it first, or add --restart/,
  )

  const canReturn = !desk.traits.flagInSecond
  for (const account of canReturn ? [desk.second, desk.account, desk.second] : [desk.second]) {
    await resumes(desk, id, '--account', account, '--restart')
    words = await desk.remembers('w2:p1', words, `under ${account}`)
    await desk.known('w2:p1')
    const [{ transcriptPath }, ...others] = await desk.conversations()
    deepEqual({ isThere: transcriptPath.startsWith(`${account}/`), others }, { isThere: true, others: [] })
    equal((await hitsFor(desk, words.at(-1))).length, 1)
    equal((await hitsFor(desk, words[0])).length, 1)
  }
  if (!canReturn)
    match(
      (await desk.retrace.cli(['resume', id, '--account', desk.account, '--restart'])).stderr,
      /cannot import the rest/,
    )
  if (!canReturn) await resumes(desk, id)

  const { herdrId } = await desk.cycle()
  await desk.remembers(herdrId, words, 'after a close, under its new account')
  equal((await desk.conversationIn(herdrId)).account, desk.second)
}

/** A fork of Codex begins in its parent's file. */
export async function forkInOtherAccount(t, program) {
  const desk = await createDesk(t, program)
  const parents = await desk.converse('w2:p1')
  const { herdrPaneId } = JSON.parse((await desk.on('w2:p1', 'fork', '--json')).stdout)
  const words = await desk.remembers(herdrPaneId, parents, 'as a fork')
  const { id } = await park(desk, herdrPaneId)
  await resumes(desk, id, '--account', desk.second)
  await desk.remembers(herdrPaneId, words, 'as a fork under another account')
}

/** Two desks, each of which has added the other over a real sshd. */
export async function twoHosts(t, program, options = {}) {
  const devbox = await createDesk(t, program, options)
  const laptop = await createDesk(t, program, { ...options, wordsSaid: 100 })
  const [far, near] = [devbox, laptop].map(({ home, retrace }) => createMachine(t, { home, retrace }))
  await Promise.all([near.knows(far, 'devbox'), far.knows(near, 'laptop')])
  for (const { home, retrace, inStep } of [laptop, devbox]) {
    // The server has to find this home's ssh.
    retrace.env.PATH = `${join(home.path, 'bin')}:${retrace.env.PATH}`
    await retrace.stop()
    await retrace.serve()
    await inStep()
  }
  await succeeds(laptop, 'host', 'add', 'devbox')
  await succeeds(devbox, 'host', 'add', 'laptop')
  return { devbox, laptop, wire: far.wire }
}

/** On two machines, the folder of one is not on the other. */
export async function away({ home }, work) {
  const [folder, hidden] = ['b', 'hidden'].map((name) => join(home.path, name))
  renameSync(folder, hidden)
  return work().finally(() => renameSync(hidden, folder))
}

export async function otherHost(t, program) {
  const { devbox, laptop } = await twoHosts(t, program)
  let words = await devbox.converse('w2:p1')
  const [hit] = await hitsFor(laptop, words[0])
  equal(hit.elsewhere, 'devbox')
  const { stderr } = await laptop.retrace.cli(['resume', hit.id, '--here'])
  const [, cure] = /running on devbox.*: retrace (park .*)/.exec(stderr) ?? []
  await succeeds(laptop, ...(cure ?? stderr).replaceAll("'", '').split(' '))

  const { herdrPaneId } = await away(devbox, async () => {
    const resumed = await resumes(laptop, hit.id, '--here')
    words = await laptop.remembers(resumed.herdrPaneId, words, 'on another host')
    return resumed
  })
  equal((await park(laptop, herdrPaneId)).cwd, laptop.home.directory('b'))

  if (devbox.traits.flagInSecond) return
  await away(laptop, async () => {
    equal((await resumes(devbox, hit.id, '--here')).herdrPaneId, 'w2:p1')
    await devbox.remembers('w2:p1', words, 'back on its first host')
  })
  equal((await devbox.conversations()).length, 1)
}
