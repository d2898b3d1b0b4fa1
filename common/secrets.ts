// Finds secrets in a command line or a text by their shape, or by the option or variable that they are given to.

/** A shell reads this as a redirection that fails, so a masked line does not run even if someone enters it. */
export const mask = '<secret>'

/** A shell word, with its quotes. */
const word = String.raw`(?:[^\s'"\\;&|<>()]|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+`
const secretName = String.raw`(?:pass(?:wd|word|phrase)|secret|token|credentials?|(?:api|access|private|secret|master|license)[-_]?key|[-_]pass|[-_]pwd|_key|_auth)`

/** In each, the first group stays and the second is the secret. */
const afterMarker = [
  // --password=x, --api-key x, -token x
  String.raw`((?<![\w-])--?[\w-]{0,60}?${secretName}(?:=|\s+(?!-)))(${word})`,
  // API_TOKEN=x, and the same in a URL's query
  String.raw`([?&]\w{0,60}?(?:${secretName}|key|sig(?:nature)?)=)([^\s&'"]+)`,
  String.raw`((?<![\w?&-])[\w.]{0,60}?${secretName}=)(${word})`,
  String.raw`((?:authorization|cookie|x-[\w-]{0,40}(?:key|token)|api-key|private-token):\s*(?:(?:bearer|basic|token)\s+)?)([^'"\n]+)`,
  String.raw`("\w{0,60}?${secretName}"\s*:\s*")([^"]+)`,
  String.raw`(://[^\s/:@'"]{0,200}:)([^\s/'"]+)(?=@)`,
  String.raw`(\bcurl\s.{0,500}?(?<=\s)(?:-u\s*|--user[=\s]+)['"]?[^\s:'"]+:)([^\s'"]+)`,
].map((source) => new RegExp(source, 'gi'))

/** Short options, which mean a password only to these programs. */
const afterShortOption = [
  String.raw`(\b(?:mysql\w*|mariadb[\w-]*)\s.{0,500}?(?<=\s)-p)(${word})`,
  String.raw`(\b(?:sshpass|mongosh?|(?:docker|podman) login)\s(?:.{0,200}?\s)??-p\s*)(${word})`,
  String.raw`(\bredis-cli\s.{0,500}?(?<=\s)-a\s+)(${word})`,
].map((source) => new RegExp(source, 'g'))

const wellKnown = new RegExp(
  String.raw`\b(?:${[
    String.raw`sk-[\w-]{20,}`,
    String.raw`[sr]k_(?:live|test)_\w{16,}`,
    String.raw`gh[pousr]_\w{30,}`,
    String.raw`github_pat_\w{30,}`,
    String.raw`glpat-[\w-]{20,}`,
    String.raw`xox[abeprs]-[\w-]{10,}`,
    String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`,
    String.raw`AIza[\w-]{35}`,
    String.raw`(?:npm|hf)_[A-Za-z\d]{30,}`,
    String.raw`(?<!-)eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+`,
  ].join('|')})`,
  'g',
)

/** `$API_TOKEN` and `$(pass show db)` only say where a secret is. */
const isReference = (value: string) => /^"?(\$(\{?\w+\}?|\(.*)?|`.*)"?$/.test(value.trim())

export function maskSecrets(line: string): string {
  const masked = [...afterMarker, ...afterShortOption].reduce(
    (text, pattern) =>
      text.replace(pattern, (whole, marker: string, value: string) =>
        isReference(value) || /--no-[\w-]+\s/.test(marker) ? whole : marker + mask,
      ),
    line,
  )
  return masked.replace(wellKnown, mask)
}

/** Every pattern above has one of these. Most lines have none, and are spared the patterns. */
const hint =
  /pass|secret|token|credential|key|pwd|auth|cookie|[?&]\w{0,60}sig|:\/\/|curl|mysql|mariadb|mongo|login|redis-cli|sk-|k_live|k_test|gh[pousr]_|github_pat|glpat|xox|AKIA|ASIA|AIza|npm_|hf_|eyJ/gi

/** `password: x` in YAML, and `api_key = "x"` in code. A value with no digit, or a short one, is taken for prose. */
const inSettings = new RegExp(
  String.raw`(${secretName}["']?(?::| =) *["']?)(?=[\w+/=.~!@#%^*-]*\d)[\w+/=.~!@#%^*-]{7,}(?=["',;]|\s*$)`,
  'gi',
)

/** Leaves the lines that begin and end a private key, and masks those between. Either end may be out of sight. */
export function maskPrivateKeys(lines: string[]): string[] {
  const masked = [...lines]
  const isBody = (index: number) => /^\s*([\w+/=]+|[\w-]+: \S+)?\s*$/.test(masked[index] ?? '-')
  lines.forEach((line, index) => {
    const end = line.includes('PRIVATE KEY') && /-----(BEGIN|END) [A-Z ]*PRIVATE KEY/.exec(line)?.[1]
    if (!end) return
    // In JSON a whole key is one line.
    masked[index] = line.replace(/(?<=PRIVATE KEY-----)(?:\\n|\s)[\w+/=\\\s]{40,}/g, mask)
    const step = end === 'BEGIN' ? 1 : -1
    for (let at = index + step; isBody(at); at += step) if (masked[at]) masked[at] = mask
  })
  return masked
}

/** For output and conversations, where most lines are no commands. */
export function maskText(text: string): string {
  let [masked, from] = ['', 0]
  hint.lastIndex = 0
  for (let found; (found = hint.exec(text));) {
    const start = Math.max(from, text.lastIndexOf('\n', found.index) + 1)
    const end = text.includes('\n', found.index) ? text.indexOf('\n', found.index) : text.length
    masked += text.slice(from, start) + maskSecrets(text.slice(start, end)).replace(inSettings, `$1${mask}`)
    from = end
    hint.lastIndex = end + 1
  }
  masked += text.slice(from)
  return masked.includes('PRIVATE KEY') ? maskPrivateKeys(masked.split('\n')).join('\n') : masked
}

/** A process's arguments are past the shell, so a space or a `$` in one is part of its value. */
export function maskArguments(argv: string[]): string[] {
  // The arguments before one only say what kind it is, and must each read as one word.
  const plain = argv.map((argument) => (/^[\w./-]+$/.test(argument) ? argument : 'x'))
  return argv.map((argument, index) => {
    const before = index === 0 ? '' : `${index > 1 ? `${plain[0]} ${plain[1]} ` : ''}${plain[index - 1]} `
    // What an option takes as a secret is one whatever its text, so a plain word stands in for it.
    if (!argument.startsWith('-') && maskSecrets(`${before}x`).endsWith(` ${mask}`)) return mask
    const masked = maskSecrets(before + argument)
    const maskedBefore = maskSecrets(before)
    const own = masked.startsWith(maskedBefore) ? masked.slice(maskedBefore.length) : maskSecrets(argument)
    return own === argument ? argument : own.replace(new RegExp(`^([\\w.-]+=${mask}).*`, 's'), '$1')
  })
}
