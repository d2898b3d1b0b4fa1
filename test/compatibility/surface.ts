import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Command } from 'commander'
import { parse as parseToml } from 'smol-toml'
import { parse as parseYaml } from 'yaml'

/** The contract and the manifest in a folder: the package's, or a release's fixture. */
export function documentsIn(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8')
  return { contract: parseYaml(read('openapi.yaml')), manifest: parseToml(read('herdr-plugin.toml')) }
}

/** Every command of this checkout, by the words that call it. Commander is asked, because help leaves things out. */
export async function currentCommands() {
  const { parseAsync } = Command.prototype
  const programs = []
  // The entry point parses the command line as it loads. This takes the finished program instead.
  Command.prototype.parseAsync = async function () {
    programs.push(this)
  }
  await import('../../plugin/cli/main.js').finally(() => (Command.prototype.parseAsync = parseAsync))
  return Object.fromEntries(describeCommand(programs[0], []))
}

function describeCommand(command, parentWords) {
  const description = {
    arguments: command.registeredArguments.map(describeArgument),
    flags: Object.fromEntries(command.options.flatMap(describeFlag)),
  }
  return [command.name(), ...command.aliases()].flatMap((name) => {
    const words = [...parentWords, name]
    const children = command.commands.flatMap((child) => describeCommand(child, words))
    return [[words.join(' '), description], ...children]
  })
}

function describeArgument({ required, variadic, argChoices, defaultValue }) {
  return { required, variadic, choices: argChoices, default: defaultValue }
}

function describeFlag(option) {
  const description = {
    value: option.required ? 'required' : option.optional ? 'optional' : 'none',
    required: option.mandatory,
    variadic: option.variadic,
    choices: option.argChoices,
    default: option.defaultValue,
  }
  return [option.long, option.short].filter(Boolean).map((name) => [name, description])
}
