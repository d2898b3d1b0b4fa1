import t from 'tap'
import { createShellScene, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'

serveInProcess(t)

const tallPrompts = {
  fish: `function fish_prompt; printf '\\ntop\\n$ '; end`,
  bash: `starship_precmd() { PS1='\\ntop\\n$ '; }; PROMPT_COMMAND=starship_precmd`,
}

for (const [shell, profile] of Object.entries(tallPrompts))
  t.test(`${shell}: an offer is whole above a prompt of three rows`, needs(shell, 'python3'), async (t) => {
    const scene = await createShellScene(t, { shell, profile })
    scene.logging('serve')
    scene.virtualenv('env')
    await scene.enter('w2:p1', `source ~/env/bin/activate${shell === 'fish' ? '.fish' : ''}`)
    await scene.start('w2:p1', 'serve')
    await scene.restart()
    await scene.prompt('w2:p1')
    await scene.restore()
    const whole = /Not run: serve\n\(serve needs your approval\)\n.* it.*\n(\(env\) ?)?\ntop\n\$\s*$/
    await scene.shows('w2:p1', whole)
    const [, prefix] = whole.exec(await scene.screenOf('w2:p1'))
    t.equal(prefix?.trim(), shell === 'fish' ? '(env)' : undefined)
  })

for (const shell of ['zsh', 'fish'])
  for (const line of ['PORT=4100 serve', "serve 'a b' | cat"])
    t.test(`${shell}: the offer ${line} reads as typed in stored output`, needs(shell), async (t) => {
      const scene = await createShellScene(t, { shell })
      const { retrace, base } = scene
      scene.logging('serve')
      await scene.start('w2:p1', line)
      const { id, herdrId, offerId } = await scene.cycle()
      await scene.shows(herdrId, /Not run[^]*\$\s*$/)
      await scene.enter(herdrId, 'cd /')
      await retrace.cli(['resume', offerId])
      await scene.shows(herdrId, /cd \/[^]*serve is up/)
      const { lines } = await retrace.get(`${base}/records/${id}/output`)
      t.same(lines.filter(Boolean).slice(-2), [`$ ${line}`, 'serve is up'])
    })
