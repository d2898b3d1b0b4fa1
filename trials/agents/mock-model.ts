// A model that speaks the four protocols of the real agents. It answers with the code words that a request held.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const codeWord = /codeword\d+\b/g

/** Each protocol's events for a reply of text, or for a call of the agent's shell tool. Two can also call any `other`. */
const protocols = {
  messages(text, command, _shell, other) {
    // The end of a task in the background begins another turn.
    const run_in_background = command?.includes('sleep')
    const call = command ? { name: 'Bash', input: { command, run_in_background } } : other
    const usage = { input_tokens: 1, output_tokens: 1 }
    const message = {
      id: `msg_${Date.now()}`,
      type: 'message',
      role: 'assistant',
      model: 'mock',
      content: [],
      usage,
    }
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${Date.now()}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ]
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]
  },

  responses(text, command, _shell, other) {
    const id = String(Date.now())
    const input = {
      cmd: command,
      yield_time_ms: 300,
      sandbox_permissions: 'require_escalated',
      justification: 'trial',
    }
    const call = command ? { name: 'exec_command', input } : other
    const item = call
      ? {
          type: 'function_call',
          call_id: `call_${id}`,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        }
      : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] }
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ]
  },

  'mock:streamGenerateContent'(text, command, name) {
    const part = command ? { functionCall: { name, args: { command } } } : { text }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]
  },

  completions(text, command, name = 'bash') {
    const call = { name, arguments: JSON.stringify({ command, description: 'trial' }) }
    const delta = command
      ? {
          role: 'assistant',
          tool_calls: [{ index: 0, id: `call_${Date.now()}`, type: 'function', function: call }],
        }
      : { role: 'assistant', content: text }
    const chunk = (choice) => ({
      id: 'mock',
      object: 'chat.completion.chunk',
      choices: [{ index: 0, ...choice }],
    })
    return [chunk({ delta }), chunk({ delta: {}, finish_reason: command ? 'tool_calls' : 'stop' })]
  },
}

/** The text of the newest result of a tool in a request of Claude Code or Codex. */
function lastResultIn({ messages, input }) {
  const parts = messages?.flatMap(({ content }) => content) ?? input
  const { content, output = content } =
    parts.findLast(({ type }) => /^(tool_result|function_call_output)$/.test(type)) ?? {}
  return Array.isArray(output) ? output.map(({ text }) => text).join('\n') : output
}

/** Codex groups a server's tools in a namespace. */
function mcpCall({ tools }, [tool, input]) {
  const group = tools.find(({ name }) => name === 'mcp__retrace')
  return group ? { namespace: group.name, name: tool, input } : { name: `mcp__retrace__${tool}`, input }
}

export async function startMockModel(t) {
  /** The turns of conversations. Requests for a title or a summary come without tools, and are left out. */
  const turns = []
  /**
   * By the newest code word of a turn: a shell `command` to call once, a promise to wait for, or a generator of `calls`
   * of retrace's tools, which is given each result.
   */
  const plans = new Map()

  const server = createServer(async (request, response) => {
    const protocol = protocols[request.url.split('?')[0].split('/').at(-1)]
    if (!protocol) return response.writeHead(404).end()
    const body = await json(request)
    const words = [...new Set(JSON.stringify(body.messages ?? body.input ?? body.contents).match(codeWord))]
    const tools = (body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? tool)
      .map((tool) => tool.name ?? tool.function?.name)
    const turn = { words, tools, askedAt: Date.now() }
    if (tools.length > 0) turns.push(turn)
    // What a tool gives may have other conversations' words.
    const planned = words.find((word) => plans.get(word)?.calls) ?? words.at(-1)
    const plan = tools.length > 0 ? plans.get(planned) : undefined
    const wanted = plan?.calls?.next(lastResultIn(body)).value
    if (plan && !wanted) plans.delete(planned)
    await plan?.until
    Object.assign(turn, { answeredAt: Date.now(), command: plan?.command })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const text = tools.length > 0 ? `Heard ${words.length} words.` : JSON.stringify({ title: 'A trial' })
    const shell = tools.find((name) => /^(bash|shell|run_shell_command)$/.test(name))
    for (const event of protocol(text, plan?.command, shell, wanted && mcpCall(body, wanted)))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end(protocol === protocols.completions ? 'data: [DONE]\n\n' : '')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, turns, plans }
}
