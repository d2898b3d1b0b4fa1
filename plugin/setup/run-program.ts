import { execFile } from 'node:child_process'

interface RunOptions {
  /** One that is undefined is taken out of the environment. */
  variables: NodeJS.ProcessEnv
  timeout: number
  cwd?: string
}

/** Runs a program with no input, and gives all that it printed, or else why it failed. */
export function runProgram(program: string, args: string[], { variables, ...options }: RunOptions) {
  return new Promise<{ ok: boolean; output: string }>((resolve) =>
    execFile(
      program,
      args,
      { ...options, env: { ...process.env, ...variables } },
      (error, stdout, stderr) => {
        const failure = error?.code === 'ENOENT' ? `${program} was not found` : (error?.message ?? '')
        resolve({ ok: !error, output: stdout + stderr || failure })
      },
    ).stdin?.end(),
  )
}
