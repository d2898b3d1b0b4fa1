// retrace as a guest in shells that others have furnished. Each set-up does the one thing that the real one does to it.
import t from 'tap'
import { reopenMark } from '../../common/output-marks.js'
import { createShellScene, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

/** As powerlevel10k's: it shows a prompt at once, and after the first precmd wipes that and warns of any output. */
const instantPrompt = String.raw`
print -n '\n\e7$ '; stty -icanon
exec {in}<&0 {out}>&1 </dev/null >~/early-$$ 2>&1
over() { exec <&$in >&$out 2>&1; print -n '\e8\e[J'; stty icanon; [[ ! -s ~/early-$$ ]] || print WARNING }
first() { precmd_functions=("${'$'}{(@)precmd_functions:#first}"); sched +0 over }
precmd_functions+=(first)
zmodload zsh/zselect; zselect -t 70`

/** As ble.sh: it reads the keys and runs the lines itself, so neither readline's bindings nor PS0 are used. */
const ownEditor = String.raw`
BLE_VERSION=0.4 _ble_edit_str=; declare -A ble_hooks keys; keys[$'\r']=enter
blehook() { for each; do ble_hooks[@{each%%!=*}]=@{each#*!=}; done; }
ble-bind() {
  for ((each = 4; each < $#; each += 3)); do
    case @{!each} in C-M-S-f12) key=$'\e[24;8~' ;; C-M-S-f11) key=$'\e[23;8~' ;; 'C-^ C-M-S-f12') key=$'\x1e\e[24;8~' ;; esac
    keys[$key]=@{*:each+1:1}
  done
}
ble/widget/nop() { :; }
ble/widget/enter() { [[ $_ble_edit_str == ' '* ]] || history -s "$_ble_edit_str"; ble/widget/execute-command "$_ble_edit_str"; }
ble/widget/execute-command() {
  echo; stty icanon echo icrnl; _ble_edit_str=; @{ble_hooks[PREEXEC]} "$1"; eval "$1"; show_prompt
}
show_prompt() { eval "$PROMPT_COMMAND"; stty -icanon -echo -icrnl; printf '$ '; }
attach() {
  PROMPT_COMMAND=@{PROMPT_COMMAND/attach/:} _ble_attached=1 pending=; show_prompt
  while [[ $input ]] || { IFS= read -rt 0.05 input; (($? != 1)); }; do
    pending+=@{input:0:1} input=@{input:1}
    [[ $pending ]] || continue
    if [[ @{keys[$pending]} ]]; then widget=@{keys[$pending]} pending=; ble/widget/$widget
    elif [[ $pending != [$'\e\x1e']* ]]; then printf %s "$pending"; _ble_edit_str+=$pending pending=; fi
  done
  exit
}
PROMPT_COMMAND=attach`.replaceAll('@{', '${')

async function untilKept({ retrace, base, pane }, paneId, text) {
  const { id } = await pane(paneId)
  await until(async () => (await retrace.get(`${base}/records/${id}/preview`)).lines.includes(text))
}

for (const hook of [true, false])
  t.test(`an instant prompt, ${hook ? 'with' : 'without'} the hook`, needs('zsh'), async (t) => {
    const scene = await createShellScene(t, { shell: 'zsh', hook })
    const { enter, setProfile, cycle, restart, shows, screenOf } = scene
    for (const paneId of ['w1:p1', 'w2:p1']) {
      await enter(paneId, 'echo hello')
      await untilKept(scene, paneId, 'hello')
    }
    setProfile(instantPrompt)
    const clean = `$ echo hello\nhello\n$\n${reopenMark}\n$`
    const screenWithMark = async (paneId) => {
      await shows(paneId, new RegExp(`(${reopenMark}|WARNING)\\n+\\$`))
      // Only a shell whose start-up is over answers.
      await scene.press(paneId, 'echo $((6 * 7))\r')
      await shows(paneId, /42/)
      return (await screenOf(paneId)).split(' echo $((')[0].replace(/\s+$/gm, '').trim()
    }
    t.equal(await screenWithMark((await cycle()).herdrId), clean, 'reopened')
    await restart()
    t.equal(await screenWithMark('w1:p1'), clean, 'after a reboot')
  })

t.test('a line editor that is not readline', needs('bash'), async (t) => {
  const scene = await createShellScene(t, { profile: ownEditor })
  const { retrace, base, logging, press, prompt, shows, cycle, offers, read, pane, filesWith } = scene
  async function running(paneId, count) {
    await until(() => read('serve.log').split('\n').length > count)
    await until(async () => (await scene.observed(), await pane(paneId)).program)
  }
  logging('serve', ['PORT'])
  await prompt('w2:p1')
  await press('w2:p1', ' true kumquat\rPORT=1 serve a | cat\r')
  await running('w2:p1', 1)
  const { herdrId } = await cycle()
  await shows(herdrId, /Not run: PORT=1 serve a \| cat[^]*\$/)
  const [{ id }] = await offers()
  t.has((await retrace.post(`${base}/offers/${id}/run`, { remember: true })).items, [{ action: 'run' }])
  await running(herdrId, 2)
  t.has(await cycle(herdrId.split(':')[0]), { action: 'run', command: 'PORT=1 serve a | cat' })
  await eventually(t, () => read('serve.log').match(/\|a\|1$/gm).length, 3)
  t.same(filesWith('kumquat'), [])
})

for (const hook of [true, false])
  t.test(
    `nothing reaches a child, ${hook ? 'with' : 'without'} the hook`,
    needs('bash', 'less'),
    async (t) => {
      const profile = `export PROMPT_COMMAND='history -a' PS0= PS2='> '`
      const scene = await createShellScene(t, { hook, profile })
      const { write, start, cycle, shows, press, enter, read } = scene
      write('b/notes', 'a note\n')
      await start('w2:p1', 'less notes')
      const { herdrId } = await cycle()
      await shows(herdrId, /END\)\s*$/)
      await press(herdrId, 'q')
      await enter(herdrId, 'env >~/env')
      t.match(read('env'), 'HERDR_PANE_ID')
      t.notMatch(read('env'), /__retrace|RETRACE_(LAUNCH|AT_PROMPT)/)
    },
  )

t.test("a program of zsh's startup files is not the pane's", needs('zsh'), async (t) => {
  const scene = await createShellScene(t, { shell: 'zsh', hook: false, names: ['a'] })
  const { herdr, home, logging, setProfile, shows, observed, pane } = scene
  logging('greet')
  setProfile('greet')
  await herdr.call('workspace.create', { cwd: home.path })
  await shows('w2:p1', /greet is up/)
  await scene.inStep()
  await observed()
  t.has(await pane('w2:p1'), { herdrId: 'w2:p1', program: undefined })
})
