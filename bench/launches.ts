// Ten everyday programs through two reboots, and how soon retrace shows itself after herdr's start.
import { createShellScene } from '../test/support/real-shells.js'
import { keysConfig } from '../test/support/scene.js'
import { hides, shows } from '../test/support/setup.js'
import { until } from '../test/support/until.js'
import { delay, median, ms, withTeardown } from './support.js'

const profile = `alias up='python3 -m http.server 0 --bind 127.0.0.1'\nfollow() { tail -f "$1"; }`

/** Each line, and what its pane shows only while it really runs. */
const programs = [
  ['PORT=4000 npm run dev', /dev server on 4000/],
  ['python -c "import sys, time; print(\'in\', sys.prefix); time.sleep(999)"', /^in \S+\/env$/m],
  ['tail -f log | grep x', /^x marks$/m],
  ['ssh pi@box', /^ssh is up/m],
  ['docker exec -it dev sh', /^docker is up/m],
  ['up', /Serving HTTP/],
  ['follow log', /^other line$/m],
  ['cd x && make watch', /^watching \S+\/x$/m],
  ['nvim notes', /my notes[^]*~\n~/],
  ['less notes', /my notes[^]*END/],
]

export const launches = () =>
  withTeardown(async (t) => {
    const scene = await createShellScene(t, {
      profile,
      names: [],
      config: keysConfig,
      settings: 'keep_last_lines = "never"',
    })
    const { herdr, retrace, write, screenOf } = scene
    for (const name of ['ssh', 'docker']) scene.logging(name)
    write('.npmrc', 'update-notifier=false')
    write('app/package.json', '{"scripts": {"dev": "node dev.js"}}')
    write('app/dev.js', 'console.log("dev server on", process.env.PORT); setInterval(() => {}, 1e6)')
    write('app/log', 'x marks\nother line\n')
    write('app/notes', 'my notes\n')
    write('app/x/Makefile', 'watch:\n\t@echo watching $$PWD; sleep 999\n')
    scene.virtualenv('app/env')
    await scene.link()

    const panes = []
    for (const [line] of programs) {
      const pane = `${await scene.open('app', { label: `app ${panes.length}`, focus: panes.length === 0 })}:p1`
      if (line.startsWith('python')) await scene.enter(pane, 'source env/bin/activate')
      await scene.start(pane, line)
      panes.push(pane)
    }
    const count = async () =>
      (await Promise.all(panes.map(screenOf))).filter((screen, index) => programs[index][1].test(screen))
        .length
    const running = () => until(async () => (await count()) === programs.length).then(count, count)

    /** Both herdr and retrace end, and herdr starts retrace again. */
    async function reboot() {
      await until(async () => (await scene.panes()).every(({ program }) => program)).catch(() => {})
      await herdr.stop()
      await retrace.stop()
      const startedAt = performance.now()
      await herdr.start()
      return { client: await herdr.attach(), elapsed: () => performance.now() - startedAt }
    }

    const firstSigns = []
    const withOneKey = []
    await running()
    for (let round = 0; round < 5; round++) {
      const { client, elapsed } = await reboot()
      await shows(client, 'panes interrupted')
      firstSigns.push(elapsed())
      await shows(client, 'Enter restores')
      if (round === 0) await client.send('a')
      await client.send('enter')
      withOneKey.push(await running())
      await hides(client, 'Restoring').then(client.detach)
    }

    retrace.configure('auto_restore = true\nkeep_last_lines = "never"')
    await delay(1000)
    const { elapsed } = await reboot()
    const withNoKey = await running()
    const all = (measure, result) => ({
      measure,
      result: `${result} of 10`,
      target: '10 of 10',
      met: result === 10,
    })
    const slowest = Math.max(...firstSigns)
    return [
      all('Everyday programs running after a reboot and one key, once approved', Math.min(...withOneKey)),
      all(`The same with auto_restore and no key (all up after ${ms(elapsed())})`, withNoKey),
      {
        measure: "From herdr's start to the checklist",
        result: `median ${ms(median(firstSigns))}; the slowest of 5, ${ms(slowest)}`,
        target: 'within 2 s',
        met: slowest <= 2000,
      },
    ]
  })
