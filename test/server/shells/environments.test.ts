// An environment is activated by the tool that made it. The tools are made up, and take only the real ones' arguments.
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import t from 'tap'
import { changeTo } from '../../../server/shells/launch-context.js'
import { createHome } from '../../support/home.js'
import { pathOf } from '../../support/real-shells.js'

for (const shell of ['bash', 'zsh', 'fish'])
  t.test(shell, { skip: !pathOf(shell) && `${shell} is not installed` }, async (t) => {
    const home = createHome(t)
    const syntax = shell === 'fish' ? 'fish' : 'sh'
    const setUp = (tool) =>
      shell === 'fish'
        ? `function ${tool}; export CONDA_PREFIX=$argv[2] BY=${tool}-$argv[1]; end`
        : `${tool}() { export CONDA_PREFIX=$2 BY=${tool}-$1; }`
    function install(tool, args, printed) {
      const script = `#!/bin/sh\n[ "$*" = '${args}' ] && cat <<'END'\n${printed}\nEND\n`
      writeFileSync(`${home.directory('bin')}/${tool}`, script, { mode: 0o755 })
    }
    function madeBy(tool) {
      const history = `# cmd: /opt/micromamba/bin/${tool} create -n mamba\n`
      writeFileSync(`${home.directory(`by ${tool}/conda-meta`)}/history`, history)
      return `${home.path}/by ${tool}`
    }
    function after(lines, CONDA_PREFIX) {
      const change = changeTo(syntax, { cwd: home.path, variables: { CONDA_PREFIX } })
      const script = [...lines, `${change} && echo "$BY $CONDA_PREFIX"`].join('\n')
      const env = { HOME: home.path, PATH: `${home.path}/bin:/usr/bin:/bin` }
      return spawnSync(pathOf(shell), ['-c', script], { env, encoding: 'utf8' }).stdout.trim()
    }

    home.directory('.local/share/fish/generated_completions')
    const tools = ['conda', 'mamba', 'micromamba']
    for (const tool of tools)
      t.equal(after(tools.map(setUp), madeBy(tool)), `${tool}-activate ${madeBy(tool)}`)
    const prefix = madeBy('conda')
    t.equal(after([setUp('micromamba')], prefix), `micromamba-activate ${prefix}`, 'another will do')
    t.equal(after([setUp('mamba'), 'export CONDA_PREFIX=/x'], undefined), 'mamba-deactivate')
    t.equal(after([], prefix), '', 'with no tool, nothing runs')

    install('micromamba', `shell hook --shell ${shell}`, setUp('micromamba'))
    t.equal(after([], prefix), `micromamba-activate ${prefix}`, 'a tool that the shell is not set up for')

    const pixis = `${home.path}/.pixi/envs/test`
    const args = `shell-hook --frozen --no-install --shell ${shell} --manifest-path ${home.path} --environment test`
    install('pixi', args, `export BY=pixi\nexport CONDA_PREFIX=${pixis}`)
    t.equal(after([setUp('conda')], pixis), `pixi ${pixis}`)
    t.equal(after([setUp('conda')], `${pixis}-gone`), '')
  })
