import { homedir } from 'node:os'
import t from 'tap'
import { keysOf } from '../../../common/herdr-keys.js'
import { withoutOffers } from '../../../common/output-marks.js'
import { withTildes } from '../../../common/tilde.js'
import { offerLines } from '../../../server/panes/offers/wording.js'

const keys = (bound, others = {}) =>
  keysOf({
    keys: {
      ...others,
      command: Object.entries(bound).map(([action, key]) => ({
        key,
        type: 'plugin_action',
        command: `retrace.${action}`,
      })),
    },
  })
const own = { resume: 'alt+r', approve: 'prefix+9', 'review-restore': 'prefix+U' }
const cwd = `${homedir()}/code/api`
const server = { id: 'offer_1', launch: { cwd, line: 'npm run dev', kept: 'whole' }, isForKeys: true }
const sessionId = '0b6f1c1e-52a7-4c4e-9d0e-0d5f6b1c2a3d'
const agent = {
  ...server,
  launch: { cwd, argv: ['claude', '--model', 'opus', '--resume', sessionId], kept: 'whole' },
  conversation: { agent: 'claude', sessionId, title: 'Fix login' },
}

t.test("an offer names the user's own keys, and an id only if there are none", async (t) => {
  const how = (...given) => offerLines(server, { cwd }, keys(...given)).at(-1)
  t.same(offerLines(server, { cwd: '/' }, keys(own)), [
    'Not run: npm run dev',
    '(it runs in ~/code/api)',
    'alt+r runs it, prefix+9 always runs it',
  ])
  t.equal(how(own, { zoom: 'alt+r' }), 'prefix+9 always runs it', 'not a key that herdr has taken')
  t.equal(offerLines({ ...server, isForKeys: false }, { cwd }, keys(own)).at(-1), 'prefix+U lists it')
  t.equal(how({}), 'To run it: retrace resume offer_1')
})

t.test('an agent goes by its title, and a parked one is no error', async (t) => {
  t.same(offerLines({ ...agent, reason: 'it may have finished' }, { cwd }, keys(own)), [
    'Not resumed: claude "Fix login"',
    '(as claude --model opus --resume ...)',
    '(it may have finished)',
    'alt+r resumes it, prefix+9 always resumes it',
  ])
  t.same(offerLines({ ...agent, isParked: true, reason: 'parked' }, { cwd }, keys(own)), [
    'Parked: claude "Fix login"',
    'alt+r wakes it',
  ])
})

t.test('an agent goes by its name, and any other program by its path', async (t) => {
  const first = (...argv) =>
    offerLines({ ...server, launch: { cwd, argv, kept: 'whole' } }, { cwd }, keys(own))[0]
  t.equal(first('/opt/node_modules/.bin/codex', '--add-dir', '/x/pi'), 'Not run: codex --add-dir /x/pi')
  t.equal(first('/opt/bin/deploy'), 'Not run: /opt/bin/deploy')
})

t.test('no offer is kept as output, and lines that only resemble one are', async (t) => {
  const others = ['Not run: 3 tests', '(skipped)', '$ make', 'make runs it']
  for (const offer of [server, agent, { ...agent, isParked: true }, { ...server, isForKeys: false }])
    for (const bound of [own, {}]) {
      const lines = offerLines({ ...offer, reason: 'why' }, { cwd: '/' }, keys(bound))
      t.same(withoutOffers([...others, ...lines, '$']), [...others, '$'])
    }
})

t.test('only a path that begins in the home folder is shortened', async (t) => {
  const home = homedir()
  t.equal(withTildes(`${home} A=${home}/a ${home}2/b /mnt${home}/c`), `~ A=~/a ${home}2/b /mnt${home}/c`)
})
