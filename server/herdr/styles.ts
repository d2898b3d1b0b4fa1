/** Node's own function for this leaves half of a code with colons in it, such as that of a curly underline. */
// eslint-disable-next-line no-control-regex
const codes = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g

/** What herdr gives in its `ansi` format, without colours and links. */
export const withoutStyles = (styled: string) => styled.replace(codes, '')
