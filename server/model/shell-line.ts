// Reads a line of bash, zsh or fish into its commands, and runs nothing. Any text gives a result, however wrong its syntax.

export interface LineSpan {
  start: number
  end: number
}

export interface ShellWord extends LineSpan {
  /** Without its quotes. A variable or a substitution stays as it was typed. */
  text: string
}

export interface ShellCommand {
  /** With its assignments, and without its redirections and keywords such as `then`. */
  words: ShellWord[]
  /** What feeds it: the pipeline before it, its here-documents and the like. First its own, then those of each block around it. */
  inputs: ShellWord[][]
}

export interface ShellLine {
  /** Those in a substitution come before the command that has it. */
  commands: ShellCommand[]
  /** `list` is commands that follow each other. `complex` has a pipe, a redirection, a substitution, a block or a mistake. */
  form: 'simple' | 'list' | 'complex'
}

/** What a further row would go on with: the `text` of a quote or a here-document, or a `command` in a block or after `\`, `|` or `&&`. */
type OpenEnd = 'text' | 'command'

const blank = /(?:[ \t]|\\\n|#.*)*/y
const redirection = /(?:\d*|&)(?:<<<|<<-?|<[>&]|>[>&|!]|[<>](?!\())/y
/** In fish a parenthesis after a redirection gives its file. */
const fishRedirection = /(?:\d*|&)(?:<<<|<<|>>|<[&?]?|>[&?]|>(?!\|))/y
const separator = /&&|\|\||\|&?|(?:&|\d*>)\||[;&\n]/y
const opensBlock = /^(\{|if|while|until|for|select|case|switch|begin)$/
/** What follows these is a name or a value, so they stay as their command's first word. */
const namesBlock = /^(for|select|case|switch)$/
const closesBlock = /^(\}|fi|done|esac|end)$/
const leadsCommand = /^(!|then|else|elif|do|and|or|not)$/
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', e: '\x1b' }
const deepestNesting = 50

/** One part of a pipeline, and where that pipeline starts. */
interface Stage {
  inputs: ShellWord[]
  pipelineStart?: number
}

class LineReader implements ShellLine {
  readonly commands: ShellCommand[] = []
  form: ShellLine['form'] = 'simple'
  openEnd?: OpenEnd
  #at = 0
  /** The stage that is being read, and then those around it. */
  #stages: Stage[] = []
  #hereDocuments: { delimiter: string; isLiteral: boolean; feeds: ShellWord[][] }[] = []

  constructor(
    private readonly line: string,
    private readonly isFish: boolean,
  ) {
    this.#list()
    if (this.#hereDocuments.length > 0) this.openEnd = 'text'
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at
    const [taken] = pattern.exec(this.line) ?? []
    this.#at += taken?.length ?? 0
    return taken
  }

  #since(start: number): ShellWord {
    return { text: this.line.slice(start, this.#at), start, end: this.#at }
  }

  /** Reads commands up to `closer`, or to the keyword that ends a block. */
  #list(closer?: ')' | '`' | 'keyword', words: ShellWord[] = []): void {
    if (closer) this.form = 'complex'
    if (this.#stages.length > deepestNesting) return
    const outer = this.#stages
    let stage: Stage = { inputs: [] }
    let isAfterSeparator = false
    let needsCommand = false
    let isClosed = !closer
    const endCommand = () => {
      if (words.length > 0) this.commands.push({ words, inputs: this.#stages.map(({ inputs }) => inputs) })
      words = []
    }
    for (this.#take(blank); this.#at < this.line.length; this.#take(blank)) {
      this.#stages = [stage, ...outer]
      const start = this.#at
      if (this.line[start] === closer) {
        this.#at++
        isClosed = true
        break
      }
      const redirect = this.#take(this.isFish ? fishRedirection : redirection)
      const operator = redirect ? undefined : this.#take(separator)
      if (operator !== '\n') needsCommand = /\||&&/.test(operator ?? '')
      if (operator) {
        // A pipeline goes on after a line break that follows its `|`.
        const isOpen = operator === '\n' && isAfterSeparator && stage.inputs.length > 0
        endCommand()
        if (operator === '\n') this.#hereBodies()
        if (!/^(&&|\|\||;|\n)$/.test(operator)) this.form = 'complex'
        if (operator !== '||' && operator.includes('|')) {
          const feeder = this.#since(stage.pipelineStart ?? start)
          // A feeder's here-document comes later in the line, and is then added to these inputs.
          const inputs = [feeder]
          for (const { feeds } of this.#hereDocuments) if (feeds.includes(stage.inputs)) feeds.push(inputs)
          stage = { inputs, pipelineStart: feeder.start }
        } else if (!isOpen) stage = { inputs: [] }
        isAfterSeparator = this.commands.length > 0
        continue
      }
      if (isAfterSeparator && this.form === 'simple') this.form = 'list'
      isAfterSeparator = false
      stage.pipelineStart ??= start
      if (redirect) this.#redirect(redirect, start, stage, closer)
      else if (words.length === 0 && this.#take(/\((?!\))/y)) this.#list(')')
      else if (this.#take(/\(?\)/y)) {
        // This ends a function's name or a pattern of `case`.
        this.form = 'complex'
        words = []
      } else {
        const word = this.#word(closer)
        // A character that fits nowhere is passed over.
        if (this.#at === start) this.#at++
        const keyword = words.length === 0 ? this.#since(start).text : ''
        if (closer === 'keyword' && closesBlock.test(keyword)) {
          isClosed = true
          break
        }
        if (opensBlock.test(keyword) && !(this.isFish && keyword === 'case'))
          this.#list('keyword', namesBlock.test(keyword) ? [word] : [])
        else if (leadsCommand.test(keyword)) stage.pipelineStart = undefined
        else words.push(word)
      }
    }
    endCommand()
    if (needsCommand || !isClosed) this.openEnd ??= 'command'
    this.#stages = outer
  }

  #redirect(operator: string, start: number, { inputs }: Stage, closer?: string): void {
    this.form = 'complex'
    this.#take(/[ \t]*/y)
    const target = this.#word(closer)
    const typed = this.#since(target.start).text
    if (/^\d*<<-?$/.test(operator))
      this.#hereDocuments.push({ delimiter: target.text, isLiteral: typed !== target.text, feeds: [inputs] })
    if (operator.includes('<<') || (operator.endsWith('<') && /[(`]/.test(typed)))
      inputs.push({ ...target, start })
  }

  #hereBodies(): void {
    for (const { delimiter, isLiteral, feeds } of this.#hereDocuments.splice(0)) {
      const start = this.#at - 1
      let isClosed = false
      while (this.#at < this.line.length) {
        const rowStart = this.#at
        const row = this.#take(/[^\n]*\n?/y) ?? ''
        isClosed = row.replace(/^\t+|\n$/g, '') === delimiter
        if (isClosed) break
        if (isLiteral || !/\$\(|`/.test(row)) continue
        for (this.#at = rowStart; this.#at < rowStart + row.length;)
          if (!this.#substitution()) this.#take(/\\?[^]/y)
      }
      if (!isClosed) this.openEnd = 'text'
      const body = this.#since(start)
      for (const inputs of feeds) inputs.push({ ...body, end: body.end - +body.text.endsWith('\n') })
    }
  }

  #word(closer?: string): ShellWord {
    const start = this.#at
    let text = ''
    for (let part; (part = this.#part(closer)) !== undefined;) text += part
    return { text, start, end: this.#at }
  }

  /** The text of the next piece of a word. Nothing at its end. */
  #part(closer?: string): string | undefined {
    const next = this.line[this.#at]
    if (next === closer) return undefined
    if (next === '"') return this.#doubleQuoted()
    if (!this.isFish && this.#take(/\$(?=')/y))
      return this.#quoted(/'((?:[^'\\]|\\[^])*)('?)/y).replace(/\\([^])/g, unescaped)
    if (next === "'")
      return this.isFish
        ? this.#quoted(/'((?:[^'\\]|\\[^])*)('?)/y).replace(/\\(['\\])/g, '$1')
        : this.#quoted(/'([^']*)('?)/y)
    const escaped = this.#take(/\\[^]?/y)
    if (escaped === '\\\n') return ''
    if (escaped === '\\') this.openEnd = 'command'
    if (escaped) return this.isFish ? unescaped(escaped, escaped.slice(1)) : escaped.slice(1)
    return (
      this.#substitution(this.isFish ? /\(/y : /[<>]\(/y) ??
      this.#group() ??
      this.#substitution() ??
      this.#take(/\$\{[^}'"`(]*\}|[^ \t\n;&|<>()]/y)
    )
  }

  /** An array's items or a glob's choices, which are no commands. */
  #group(): string | undefined {
    const { length } = this.commands
    const group = this.#substitution(/\((?!\))/y)
    if (!/\$\(|`/.test(group ?? '')) this.commands.length = length
    return group
  }

  #quoted(pattern: RegExp): string {
    pattern.lastIndex = this.#at
    const [whole = '', text = '', closing] = pattern.exec(this.line) ?? []
    this.#at += whole.length
    if (!closing) this.#endInQuote()
    return text
  }

  #doubleQuoted(): string {
    let text = ''
    for (this.#at++; !this.#take(/"/y);) {
      const escaped = this.#take(this.isFish ? /\\["$\\\n]/y : /\\["$\\\n`]/y)
      const part = escaped?.slice(1).replace('\n', '') ?? this.#substitution() ?? this.#take(/[^]/y)
      if (part === undefined) {
        this.#endInQuote()
        break
      }
      text += part
    }
    return text
  }

  #endInQuote(): void {
    this.form = 'complex'
    this.openEnd = 'text'
  }

  #substitution(opener = this.isFish ? /\$\(/y : /\$\(|`/y): string | undefined {
    const start = this.#at
    const opening = this.#take(opener)
    if (!opening) return undefined
    this.#list(opening === '`' ? '`' : ')')
    return this.#since(start).text
  }
}

/** An escape that is not spelt out here keeps its backslash, so that the word equals no real argument. */
const unescaped = (whole: string, letter: string) => escapes[letter] ?? (/\w/.test(letter) ? whole : letter)

export function readLine(line: string, shell?: string): ShellLine {
  const { commands, form } = new LineReader(line, shell === 'fish')
  return { commands, form }
}

/** Nothing if a shell would ask for no further row. */
export const openEndOf = (line: string) => new LineReader(line, false).openEnd

export const isAssignment = ({ text }: Pick<ShellWord, 'text'>) => /^[A-Za-z_]\w*\+?=/.test(text)

/** Empty if the command only sets variables. */
export function fromProgramOn(words: ShellWord[]): ShellWord[] {
  const start = words.findIndex((word) => !isAssignment(word))
  return start === -1 ? [] : words.slice(start)
}

export const textsOf = (words: ShellWord[]) => words.map(({ text }) => text)
