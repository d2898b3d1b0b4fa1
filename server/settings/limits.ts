// The settings whose change can delete something.
import { counted } from '../../common/text.js'
import type { Settings } from './schema.js'

export const numericLimits = [
  'closed_days',
  'closed_limit',
  'conversation_days',
  'conversation_limit',
  'output_megabytes',
  'transcript_megabytes',
] as const

export const limitNames = [
  ...numericLimits,
  'keep_last_lines',
  'keep_transcripts',
  'search_transcripts',
] as const

export type LimitName = (typeof limitNames)[number]

export const outputLevels = { never: 0, paused: 0, memory: 1, disk: 2 }
export const copyLevels = { never: 0, parked: 1, all: 2 }

/** The more that a setting keeps, the higher this is. */
export function levelOf(settings: Settings, name: LimitName): number {
  if (name === 'keep_transcripts') return copyLevels[settings[name]]
  return name === 'keep_last_lines' ? outputLevels[settings[name]] : Number(settings[name])
}

export function whatGoes(name: LimitName, from: number, to: number): string {
  const outputOnDisk = to === outputLevels.memory ? 'all output on disk' : 'all kept output, on disk too'
  const copies =
    to === copyLevels.parked ? 'kept transcripts that are not parked, marked or saved' : 'kept transcripts'
  return {
    closed_days: `closed things older than ${counted(to, 'day')}`,
    closed_limit: `closed things beyond the newest ${to}`,
    conversation_days: `records of conversations older than ${counted(to, 'day')}`,
    conversation_limit: `records of conversations beyond the newest ${to}`,
    output_megabytes: `output beyond ${to} MB`,
    keep_last_lines: from === outputLevels.disk ? outputOnDisk : 'all kept output',
    transcript_megabytes: `kept transcripts beyond ${to} MB, if their agents still have them`,
    keep_transcripts: `${copies}, if their agents still have them`,
    search_transcripts: 'the index of conversations',
  }[name]
}
