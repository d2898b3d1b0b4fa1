// herdr refuses a request with a missing or mistyped field, and ignores fields it does not know.
import { refuse } from './errors.js'
import { checkSubscriptions } from './events.js'

const REQUIRED = {
  'agent.rename': 'target',
  'events.subscribe': 'subscriptions',
  'layout.apply': 'root',
  'layout.set_split_ratio': 'path ratio',
  'notification.show': 'title',
  'pane.close': 'pane_id',
  'pane.focus': 'pane_id',
  'pane.get': 'pane_id',
  'pane.move': 'pane_id destination',
  'pane.read': 'pane_id source',
  'pane.rename': 'pane_id',
  'pane.report_agent': 'pane_id source agent state',
  'pane.report_agent_session': 'pane_id source agent',
  'pane.send_input': 'pane_id',
  'pane.send_keys': 'pane_id keys',
  'pane.send_text': 'pane_id text',
  'pane.split': 'direction',
  'plugin.action.invoke': 'action_id',
  'plugin.disable': 'plugin_id',
  'plugin.enable': 'plugin_id',
  'plugin.link': 'path',
  'plugin.pane.open': 'plugin_id entrypoint',
  'plugin.unlink': 'plugin_id',
  'tab.close': 'tab_id',
  'tab.focus': 'tab_id',
  'tab.get': 'tab_id',
  'tab.move': 'tab_id insert_index',
  'tab.rename': 'tab_id label',
  'workspace.close': 'workspace_id',
  'workspace.focus': 'workspace_id',
  'workspace.get': 'workspace_id',
  'workspace.move': 'workspace_id insert_index',
  'workspace.move_block': 'workspace_ids',
  'workspace.rename': 'workspace_id label',
  'workspace.report_metadata': 'workspace_id source tokens',
  'worktree.remove': 'workspace_id',
}

const isText = (value) => typeof value === 'string'
const isObject = (value) => typeof value === 'object' && !Array.isArray(value)
const oneOf =
  (...choices) =>
  (value) =>
    choices.includes(value)
const tagged = (variants) => (value) =>
  Object.hasOwn(variants, value.type) && !problemWith(value, variants[value.type])

const FIELD_TYPES = [
  [/_id$|label$|^(cwd|text|title|body|branch|base|agent|entrypoint)$/, isText],
  [/^(focus|force|enabled)$/, (value) => typeof value === 'boolean'],
  [/^(insert_index|lines|limit|seq|ttl_ms)$/, (value) => Number.isInteger(value) && value >= 0],
  [/^ratio$/, Number.isFinite],
  [/^(command|keys|workspace_ids|resume_argv)$/, (value) => Array.isArray(value) && value.every(isText)],
  [/^subscriptions$/, Array.isArray],
  [/^env$/, (value) => isObject(value) && Object.values(value).every(isText)],
  [/^(direction|split)$/, oneOf('right', 'down')],
  [/^mode$/, oneOf('toggle', 'on', 'off')],
  [/^(root|first|second)$/, tagged({ pane: '', split: 'direction ratio first second' })],
  [/^destination$/, tagged({ tab: 'tab_id split', new_tab: '', new_workspace: '' })],
]

function problemWith(fields, required = '') {
  const missing = required.split(' ').find((name) => name && fields[name] === undefined)
  if (missing) return `missing field \`${missing}\``
  const isWrong = (name) => FIELD_TYPES.some(([names, fits]) => names.test(name) && !fits(fields[name]))
  const wrong = Object.keys(fields).find(isWrong)
  return wrong && `invalid type for \`${wrong}\``
}

export function checkParams(method, params) {
  const problem = isObject(params) ? problemWith(params, REQUIRED[method]) : 'missing field `params`'
  if (problem) refuse('invalid_request', `invalid request: ${problem}`)
  if (method === 'events.subscribe') checkSubscriptions(params.subscriptions)
}
