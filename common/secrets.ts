// Finds secrets in a command line by their shape, or by the option or variable that they are given to.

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
