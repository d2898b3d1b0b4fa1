import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

export const hasProc = existsSync('/proc/self/status')

export const residentMb = (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024

const clockTickMs = 10

export function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  return (Number(fields[11]) + Number(fields[12])) * clockTickMs
}

/** With the CPU of its helpers, both those that run and those that have ended. */
export function familyCpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0)
  return children.reduce((sum, child) => sum + familyCpuMs(child), ticks * clockTickMs)
}

export const descriptors = (pid) => readdirSync(`/proc/${pid}/fd`).length

export function folderBytes(folder) {
  const sizeOf = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0
  return readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + sizeOf(name), 0)
}

/** The files under the folder that contain the text. */
export function filesHolding(folder, text) {
  try {
    return readdirSync(folder, { recursive: true }).filter((name) => {
      const path = join(folder, name)
      return statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'utf8').includes(text)
    })
  } catch (error) {
    // The server has removed something in it meanwhile.
    if (error.code === 'ENOENT' && statSync(folder)) return filesHolding(folder, text)
    throw error
  }
}
