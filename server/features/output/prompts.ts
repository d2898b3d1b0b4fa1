// herdr does not say where a prompt ends and a typed line begins, so that is read from the text.

export interface Prompted {
  /** With the space that follows it. */
  prompt: string
  /** What was typed there. A hidden line keeps its leading space. */
  text: string
}

/** oh-my-zsh's own prompt ends in no sign. `100%`, `->` and `<b>` end none. */
const prompted =
  /^(➜ +\S+(?: git:\(\S+\))?(?: ✗)?|(?!\s*<).{0,200}?(?:[$#❯›»λ→〉\ue0b0]|(?<!(?:^|[\s(])[\d.]+)%|(?<![-=])>))(?: (.*)|$)/
const ofUserAtHost = /^(\(\S+\) )?\[?[\w.-]+@[\w.-]+[: ]/
/** Text this far from the prompt is a second prompt, at the right. */
const rightPrompt = /^ {12,}\S.*/
const mostShapes = 4

/** A prompt changes with the folder and the time. Its last sign stays, and how that is set off. */
const shapeOf = (prompt: string) =>
  prompt.startsWith('➜') ? '➜' : prompt.slice(-3).replace(/^\S(?=\S )/, 'x') + +prompt.includes('@')

function split(line: string): Prompted | undefined {
  const [, prompt, text = ''] = prompted.exec(line) ?? []
  return prompt ? { prompt: `${prompt} `, text: text.replace(rightPrompt, '') } : undefined
}

/** Knows the prompts of one terminal from those that it has waited at. */
export class Prompts {
  #shapes: string[] = []

  /** Takes the last line of a terminal whose shell is waiting. */
  learnFrom(line = ''): void {
    const { prompt, text } = split(line) ?? {}
    if (!prompt || (this.#shapes.length > 0 && (text || /^(\w+ )*\w*> $/.test(prompt)))) return
    this.#shapes = [...new Set([shapeOf(prompt), ...this.#shapes])].slice(0, mostShapes)
  }

  in(line = ''): Prompted | undefined {
    const found = split(line)
    if (!found) return undefined
    const { prompt } = found
    const isUsual = ofUserAtHost.test(prompt) || (this.#shapes.length === 0 && /^➜|[$❯] $/.test(prompt))
    return isUsual || this.#shapes.includes(shapeOf(prompt)) ? found : undefined
  }
}
