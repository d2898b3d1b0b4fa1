import { createHome } from '../../../support/home.js'
import { retraceIn } from '../../../support/retrace.js'

/** Calls the tools' routes for an agent in `cwd`. A refusal's text begins with "Error: ". */
export const toolsIn = (retrace, cwd, agent = {}) =>
  async function call(tool, given = {}) {
    const { body } = await retrace.send(
      'GET',
      `/v1/mcp/${tool}?${new URLSearchParams({ cwd, ...agent, ...given })}`,
    )
    return body.text ?? `Error: ${body.detail}`
  }

export function withoutHerdr(t) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  return { home, retrace, call: toolsIn(retrace, home.directory('project')) }
}

export const recordIn = (answer) => /<record>\n([^]*)\n<\/record>/.exec(answer)?.[1] ?? ''
