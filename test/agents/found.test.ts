// Conversations that only search knows of, resumed by agents that log how they were started.
import { renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import Database from 'libsql'
import t from 'tap'
import { createShellScene, needs } from '../support/real-shells.js'
import { searchIn } from '../support/search.js'
import { transcriptOf } from '../support/transcripts.js'

const options = needs('bash', 'tmux')
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')

function createSession(home, account) {
  new Database(join(home.directory(`${account}/opencode`), 'opencode.db')).exec(`
    CREATE TABLE session_v2 (id, directory);
    CREATE TABLE session_message (id, session_id, type, seq, time_updated, data);
    INSERT INTO session_v2 VALUES ('ses_1', '${home.directory('a')}');
    INSERT INTO session_message VALUES ('1', 'ses_1', 'user', 1, 1, '{"text":"walrus"}')`)
}

async function createScene(t) {
  const scene = await createShellScene(t, { names: ['a'] })
  return {
    ...scene,
    /** It logs its profile and arguments, does what comes `first`, and shows its input box. */
    install: (agent, box, first = '') =>
      scene.write(
        `bin/${agent}`,
        `#!/bin/sh\necho $OMP_PROFILE "$@" >>~/log\n${first}\necho '${box}'\nread line\n`,
        0o755,
      ),
    async on(command, word, ...flags) {
      const { id } = await searchIn(scene.retrace).found(word, 'conversation')
      return scene.retrace.cli([command, id, ...flags])
    },
  }
}

t.test("a conversation in one of omp's profiles is resumed in that profile", options, async (t) => {
  const { home, write, read, install, on } = await createScene(t)
  install('omp', ' model\n╰─')
  const path = write(
    '.omp/profiles/work/agent/sessions/-a/1_a.jsonl',
    lines(
      { type: 'session', id: 'a', cwd: home.directory('a') },
      { type: 'message', message: { role: 'user', content: 'walrus' } },
    ),
  )
  t.match(await on('resume', 'walrus'), { code: 0 })
  t.equal(read('log'), `work --resume=${path}\n`)
})

t.test('a resume that the agent would refuse says why, and starts nothing', options, async (t) => {
  const { home, write, read, install, on } = await createScene(t)
  for (const agent of ['codex', 'gemini']) install(agent, '')
  const talk = transcriptOf(home, 'codex', { cwd: home.directory('a') })
  talk.say('narwhal')
  renameSync(talk.path, join(home.directory('.codex/archived_sessions'), basename(talk.path)))
  write('.gemini/tmp/gone/.project_root', '/gone')
  write(
    '.gemini/tmp/gone/chats/session-1-abcdefgh.jsonl',
    lines({ sessionId: 'abcdefgh-1' }, { id: '1', type: 'user', content: 'walrus' }),
  )

  t.match(await on('resume', 'narwhal'), {
    code: 1,
    stderr: `it is archived. First run: codex unarchive ${talk.id}`,
  })
  t.match(await on('resume', 'walrus', '--cwd', home.path), {
    code: 1,
    stderr: 'gemini resumes only in /gone',
  })
  t.equal(read('log'), '')
})

t.test(
  "opencode 2 is forked through its own command, and is given none of version 1's flags",
  options,
  async (t) => {
    const { home, retrace, base, read, install, start, shows } = await createScene(t)
    install(
      'opencode',
      '┃\n┃ Build\n╹▀▀▀▀',
      `test $1 = api && echo '{"data":{"id":"ses_copy","fork":{"id":"x"}}}' && exit`,
    )
    createSession(home, '.local/share')
    await start('w1:p1', 'opencode --model old --standalone')
    await shows('w1:p1', /Build/)
    const { id } = await retrace.post(`${base}/conversations`, {
      agent: 'opencode',
      sessionId: 'ses_1',
      herdrPaneId: 'w1:p1',
    })

    t.match(await retrace.cli(['fork', id]), { code: 0, stderr: /^$/ })
    t.same(read('log').trim().split('\n').slice(1), [
      'api session.fork --param sessionID=ses_1 --data {} --standalone',
      '--standalone --session ses_copy',
    ])
  },
)

t.test('opencode 2 gets a server of its own for a second account', options, async (t) => {
  const { home, read, install, enter, on } = await createScene(t)
  install('opencode', '┃\n┃ Build\n╹▀▀▀▀')
  createSession(home, 'second')
  await enter('w1:p1', 'export XDG_DATA_HOME=~/second')
  await enter('w1:p1', 'true')
  t.match(await on('resume', 'walrus'), { code: 0 })
  t.equal(read('log'), '--session ses_1 --standalone\n')
})
