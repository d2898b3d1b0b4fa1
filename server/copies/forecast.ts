// What doctor and setup ask about the conversations that have no copy.
import { join } from 'node:path'
import type { Account } from '../agents/messages.js'
import { bytesAt, bytesOfFile } from '../agents/reading/bytes.js'
import { readCopy } from '../agents/reading/manifest.js'
import { packFrame } from '../agents/reading/frames.js'
import type { ListedTranscript } from '../agents/reading/listing.js'
import { besideOf, daysKeptIn, firstFactsOf, hasDatabase, Originals } from './originals.js'

const dayMs = 86_400_000
const [samples, sampleBytes] = [12, 512 * 1024]

function hasCurrentCopy(folder: string, id: string, { stamp }: ListedTranscript): boolean {
  try {
    return readCopy(join(folder, id)).stamp === stamp
  } catch {
    return false
  }
}

/** Those that their agent will delete within so many days, and that have no copy. */
export function expiringIn(folder: string, accounts: Account[], withinDays: number, withFolders: boolean) {
  const originals = new Originals()
  const days = new Map(accounts.map((each) => [`${each.agent} ${each.account}`, daysKeptIn(each)]))
  const daysOf = ({ agent, account }: Account) => days.get(`${agent} ${account}`) ?? Infinity
  return [...originals.allIn(accounts.filter((each) => daysOf(each) < Infinity))]
    .filter(([, listed]) => listed.changedAt + (daysOf(listed) - withinDays) * dayMs <= Date.now())
    .filter(([id, listed]) => !besideOf(listed)?.isSubagents && !hasCurrentCopy(folder, id, listed))
    .map(([id, listed]) => ({
      id,
      agent: listed.agent,
      cwd: withFolders ? firstFactsOf(listed, 'cwd').cwd : undefined,
    }))
}

/** About what copies of all of them would take, by how well samples from all over them compress. */
export function spaceForAllIn(accounts: Account[]): { conversations: number; bytes: number } {
  const all = [...new Originals().allIn(accounts).values()].filter((listed) => !hasDatabase(listed))
  const total = all.reduce((sum, { bytes }) => sum + bytes, 0)
  const ratios: number[] = []
  let [start, next] = [0, total / samples / 2]
  for (const { path, bytes } of all) {
    for (; next < start + bytes; next += total / samples) {
      const position = Math.max(0, Math.min(Math.floor(next - start), bytes - sampleBytes))
      try {
        const sample = bytesAt(bytesOfFile(path), position, sampleBytes)
        if (sample.length > 0) ratios.push(packFrame(sample, 0).length / sample.length)
      } catch {
        // The other samples will do.
      }
    }
    start += bytes
  }
  const ratio = ratios.length > 0 ? ratios.reduce((sum, each) => sum + each) / ratios.length : 1
  return { conversations: all.length, bytes: Math.round(total * ratio) }
}
