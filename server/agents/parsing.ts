// What agents' files share in parsing their transcripts. Each function takes a value of any shape.
import { shellWord } from '../../common/text.js'
import type { JsonFields, ParsedCall } from './forms.js'

export const fieldsIn = (value: unknown): JsonFields =>
  typeof value === 'object' && value ? (value as JsonFields) : {}
export const listIn = (value: unknown): JsonFields[] => (Array.isArray(value) ? value.map(fieldsIn) : [])
export const textIn = (value: unknown) => (typeof value === 'string' && value ? value : undefined)

/** Of an ISO time, or of seconds or milliseconds since 1970. */
export function timeIn(value: unknown): number | undefined {
  if (typeof value === 'number') return Math.floor(value < 1e11 ? value * 1000 : value) || undefined
  return Date.parse(textIn(value) ?? '') || undefined
}

export function jsonIn(text: unknown): JsonFields {
  try {
    return fieldsIn(JSON.parse(textIn(text) ?? '{}'))
  } catch {
    return {}
  }
}

export const jsonLinesIn = (text: string) => text.split('\n').map(jsonIn)

/** Of a text, or of a list of parts of which some are text. */
export function spokenIn(content: unknown): string | undefined {
  const parts = listIn(content).filter(({ type = 'text' }) =>
    /^((in|out)put_)?text$/i.test(textIn(type) ?? ''),
  )
  return textIn(content) ?? textIn(parts.flatMap(({ text }) => textIn(text) ?? []).join('\n'))
}

const shellTool = /bash|shell|terminal|^(container\.)?exec(ute)?(_command)?$/i
const editingTool =
  /^(multi|notebook|str|search|apply)?_?(edit|write|replace|create|patch|delete)(_?file)?$|^str_replace/i
const pathFields = ['file_path', 'filePath', 'notebook_path', 'absolute_path', 'target_file', 'path']
const tellingFields = ['pattern', 'query', 'url', ...pathFields, 'description', 'prompt']

/** Of a line, or of arguments, which are often a shell's with the line as the last. */
export function commandIn(value: unknown): string | undefined {
  if (!Array.isArray(value)) return textIn(value)
  const words = value.flatMap((word) => textIn(word) ?? [])
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '')
    ? words[2]
    : textIn(words.map(shellWord).join(' '))
}

export const shellCall = (command: string): ParsedCall => callOf('shell', { command })

const patchedIn = (patch = '') =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm)].flatMap(
    ([, path]) => path ?? [],
  )

/** Agents name their tools and their inputs much alike. `given` is an object, the JSON of one, or plain text. */
export function callOf(toolName: unknown, given: unknown): ParsedCall {
  const name = textIn(toolName) ?? 'tool'
  const fields = typeof given === 'string' && given.startsWith('{') ? jsonIn(given) : fieldsIn(given)
  const firstOf = (names: string[]) => names.map((each) => textIn(fields[each])).find(Boolean)
  const plain = Object.keys(fields).length === 0 && given !== '{}' ? textIn(given) : undefined
  const command = shellTool.test(name) ? commandIn(fields.command ?? fields.cmd ?? plain) : undefined
  const edits = editingTool.test(name) && fields.command !== 'view'
  const patch = command ?? (edits ? (plain ?? firstOf(['patchText', 'patch', 'input'])) : undefined)
  const files = [...new Set([(edits && firstOf(pathFields)) || [], patchedIn(patch)].flat())]
  const input =
    command ??
    textIn(files.join(', ')) ??
    textIn(listIn(fields.questions)[0]?.question) ??
    firstOf([...tellingFields, ...Object.keys(fields)]) ??
    plain
  return { name, input: input ?? '', files: files.length > 0 ? files : undefined, command }
}

/** For a pattern in a form's `files`. */
export const namePattern = (name: string) =>
  new RegExp(`^${name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 's')
