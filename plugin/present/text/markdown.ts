// What an agent has written, as rows for a terminal.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { behind, plainRows, printableLines, spaces, span, widthOfRow, wrapped } from './rows.js'
import type { Row, StyledText, Style } from './rows.js'

/** Longer lines of prose are hard to read. Code and tables take all the room that there is. */
export const widestProse = 100
const narrowestColumn = 8
/** Nested further than this leaves room for, text is shown as it was written. */
const narrowestBlock = 8
const lineBreak = span('\n')

/** The parser recurses into nested blocks, and takes time by the square of a paragraph's marks. So many are no Markdown. */
const isTooKnotted = (text: string) =>
  text.length > 200_000 ||
  /^(?:[ \t]*(?:>|[-+*] |\d+[.)] )){20}/m.test(text) ||
  text.split(/\n\s*\n|\n(?=\s*(?:[-*|]|\d+\.) )/).some((part) => part.replace(/[^*_~[<>]+/g, '').length > 600)

function spansOf(tokens: Token[], styles: Style[]): StyledText[] {
  const literal = (text: string, ...more: Style[]) =>
    printableLines(text)
      .flatMap((line) => [lineBreak, span(line, ...styles, ...more)])
      .slice(1)
  return (tokens as MarkedToken[]).flatMap((token, index) => {
    // Marks that touch a word or a path may be meant as they are: `2**3**4`, `src/**/a/**`, `list[0](x)`.
    const isSetOff =
      !/[\w/)\]]$/.test(tokens[index - 1]?.raw ?? '') && !/^([\w/]|\.\w)/.test(tokens[index + 1]?.raw ?? '')
    switch (token.type) {
      case 'strong':
        return isSetOff && /^\*\*[^/]/.test(token.raw)
          ? spansOf(token.tokens, [...styles, 'bold'])
          : literal(token.raw)
      case 'em':
        // One star is too often a product or a pattern to leave out.
        return literal(token.raw, ...(isSetOff ? (['italic'] as const) : []))
      case 'codespan':
        return [span('`', 'dim'), ...literal(token.text), span('`', 'dim')]
      case 'link': {
        if (!isSetOff) return literal(token.raw)
        const target = token.href.endsWith(token.text) ? [] : literal(` (${token.href})`, 'dim')
        return [...spansOf(token.tokens, [...styles, 'underlined']), ...target]
      }
      case 'br':
        return lineBreak
      case 'text':
        return token.tokens ? spansOf(token.tokens, styles) : literal(token.raw)
      default:
        return literal(token.raw)
    }
  })
}

function proseRows(spans: StyledText[], width: number): Row[] {
  const lines: Row[] = [[]]
  for (const each of spans)
    if (each === lineBreak) lines.push([])
    else lines.at(-1)?.push(each)
  return lines.flatMap((line) => wrapped(line, Math.min(width, widestProse), 'at spaces'))
}

function listRows({ items, ordered, loose }: Tokens.List, width: number): Row[] {
  const markOf = (index: number) => (ordered ? `${parseInt(items[index]?.raw ?? '', 10)}. ` : '• ')
  const room = markOf(items.length - 1).length
  return items.flatMap(({ tokens, task, checked }, index) => {
    const mark = markOf(index).padStart(room) + (task ? `[${checked ? 'x' : ' '}] ` : '')
    const rows = blockRows(tokens, width - mark.length, loose)
    return [...(loose && index > 0 ? [[]] : []), ...behind(rows.length > 0 ? rows : [[]], span(mark))]
  })
}

/** The widest columns give way first. A table that has no room for its columns becomes a list of fields. */
function tableRows({ header, rows, align }: Tokens.Table, width: number): Row[] {
  const names = header.map(({ tokens }) => spansOf(tokens, ['bold']))
  const body = rows.map((row) => row.map(({ tokens }) => spansOf(tokens, [])))
  const wanted = names.map((name, column) =>
    body.reduce((most, row) => Math.max(most, widthOfRow(row[column] ?? [])), Math.max(1, widthOfRow(name))),
  )
  const total = (most: number) => wanted.reduce((sum, each) => sum + Math.min(each, most) + 3, -3)
  let most = Math.min(width, widestProse)
  while (most >= narrowestColumn && total(most) > width) most--
  if (most < narrowestColumn)
    return body
      .flatMap((row) => [
        [],
        ...row.flatMap((cell, column) => proseRows([...(names[column] ?? []), span(': '), ...cell], width)),
      ])
      .slice(1)

  const widths = wanted.map((each) => Math.min(each, most))
  const [head = [], ...rest] = [names, ...body].map((cells) => {
    const columns = widths.map((room, column) => proseRows(cells[column] ?? [], room))
    return Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, line) =>
      columns.flatMap((rows, column) => {
        const row = rows[line] ?? []
        const gap = spaces((widths[column] ?? 0) - widthOfRow(row))
        const cell = align[column] === 'right' ? [gap, ...row] : [...row, gap]
        return column > 0 ? [span(' │ ', 'dim'), ...cell] : cell
      }),
    )
  })
  const rule = [span(widths.map((room) => '─'.repeat(room)).join('─┼─'), 'dim')]
  const isRuled = rest.some(({ length }) => length > 1)
  return [...head, ...rest.flatMap((lines, index) => (isRuled || index === 0 ? [rule, ...lines] : lines))]
}

/** The parser drops the cells for which the header has no column. */
const isRegular = ({ raw, header, rows }: Tokens.Table) =>
  rows.length > 0 &&
  raw.split('\n').every(
    (line) =>
      line
        .trim()
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/).length <= header.length,
  )

function rowsOfBlock(token: MarkedToken, width: number): Row[] {
  if (width < narrowestBlock) return plainRows(token.raw.trimEnd(), width, 'at spaces')
  switch (token.type) {
    case 'heading':
      return proseRows(spansOf(token.tokens, token.depth < 3 ? ['bold', 'underlined'] : ['bold']), width)
    case 'paragraph':
    case 'text':
      return proseRows(spansOf(token.tokens ?? [token], []), width)
    case 'code':
      return printableLines(token.text).flatMap((line) =>
        behind(wrapped([span(line)], width - 2, 'at the edge'), span('│ ', 'dim'), span('┊ ', 'dim')),
      )
    case 'blockquote':
      return behind(blockRows(token.tokens, width - 2), span('> ', 'dim'), span('> ', 'dim'))
    case 'list':
      return listRows(token, width)
    case 'table':
      return isRegular(token) ? tableRows(token, width) : plainRows(token.raw.trim(), width, 'at spaces')
    case 'hr':
      return [[span('─'.repeat(Math.min(width, 20)), 'dim')]]
    default:
      return plainRows(token.raw.trimEnd(), width, 'at spaces')
  }
}

function blockRows(tokens: Token[], width: number, isSpaced = true): Row[] {
  return (tokens as MarkedToken[])
    .filter(({ type }) => type !== 'space' && type !== 'checkbox')
    .flatMap((token, index) => [...(isSpaced && index > 0 ? [[]] : []), ...rowsOfBlock(token, width)])
}

export function markdownRows(text: string, width: number): Row[] {
  return isTooKnotted(text) ? plainRows(text, width, 'at spaces') : blockRows(Lexer.lex(text), width)
}
