// Searches the output in the server's own memory by reading through it, since an index would need a worker that never ends.
import { givesLines, mostHitsPerPane, type OutputHit } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import { contextOf, excerptOf, matchesIn } from '../../search/text/excerpt.js'
import { quickCheckFor, type Query } from '../../search/text/query.js'
import { Ranking } from '../../search/text/ranking.js'
import { mapInSlices } from '../../timing/slices.js'
import type { Block } from './pane-lines.js'

/** A pane's blocks as they were when the search began. */
export interface SearchedPane {
  pane: PaneKey
  blocks: Block[]
}

/** A line, by its block and its place in that. */
interface Spot extends SearchedPane {
  position: number
  index: number
  line: string
  at: number
}

/** More lines with a word add next to nothing to a pane's rank. */
const mostLinesPerWord = 20
/** More than a block has. */
const idsPerBlock = 256
const idsPerPane = 2 ** 24

const letterBeyondAscii = /(?=[^\0-\x7f])[\p{L}\p{N}\p{M}]/u

export function* searchedBlocks({ blocks }: SearchedPane): Generator<[position: number, block: Block]> {
  for (const [position, block] of [...blocks.entries()].reverse()) {
    block.isPlain ??= !letterBeyondAscii.test(block.text)
    if (!block.isRepeat) yield [position, block]
  }
}

/** The lines that pass a check, newest first. It gives nothing in their place wherever the search may pause. */
function* spotsIn(
  searched: SearchedPane,
  { since, until }: Query,
  mayMatch: ReturnType<typeof quickCheckFor>,
): Generator<Spot | undefined> {
  for (const [position, { text, at, isPlain }] of searchedBlocks(searched)) {
    if (at < since) return
    yield
    if (at > until || !mayMatch(text, isPlain)) continue
    for (const [index, line] of [...text.split('\n').entries()].reverse())
      if (mayMatch(line, isPlain)) yield { ...searched, position, index, line, at }
  }
}

function hitsAt({ pane, blocks, position, index, line, at }: Spot, { phrases, context }: Query) {
  const excerpt = excerptOf(line, phrases)
  // Each block has a line at least, so as many blocks as lines are enough.
  const linesOf = (from: number, to: number) =>
    context === 0 ? [] : blocks.slice(Math.max(0, from), to).flatMap(({ text }) => text.split('\n'))
  const before = linesOf(position - context, position)
  const lines = [...before, ...linesOf(position, position + context + 1)]
  return excerpt ? [{ ...pane, ...excerpt, at, ...contextOf(lines, before.length + index, context) }] : []
}

function* findLines(panes: SearchedPane[], query: Query, hits: OutputHit[]): Generator<void> {
  const mayMatch = quickCheckFor(query.phrases)
  for (const searched of panes) {
    const changedAt = searched.blocks.at(-1)?.at ?? 0
    if (hits.filter(({ at }) => at >= changedAt).length >= query.limit) continue
    const found = new Set<string>()
    for (const spot of spotsIn(searched, query, mayMatch)) {
      for (const hit of spot && !found.has(spot.line) ? hitsAt(spot, query) : []) {
        hits.push({ ...hit, score: 1, missing: [] })
        found.add(spot?.line ?? '')
      }
      if (found.size === mostHitsPerPane) break
      yield
    }
  }
  hits.sort((a, b) => b.at - a.at)
}

function* rankPanes(panes: SearchedPane[], query: Query, hits: OutputHit[]): Generator<void> {
  const spots = new Map<number, Spot>()
  const items = panes.flatMap(({ blocks }) => blocks).reduce((sum, { count }) => sum + count, 0)
  const timeOf = (id: number) => spots.get(id)?.at ?? 0
  const ranking = new Ranking(query, { owners: panes.length, items, timeOf })
  const checkForAll = quickCheckFor(query.phrases)
  for (const [owner, searched] of panes.entries()) {
    const counts = ranking.phrases.map(() => 0)
    let mayMatch = checkForAll
    for (const spot of spotsIn(searched, query, (text, isPlain) => mayMatch(text, isPlain))) {
      yield
      const matches = spot && matchesIn(spot.line, query.phrases)
      if (!matches) continue
      const id = owner * idsPerPane + spot.position * idsPerBlock + spot.index
      spots.set(id, spot)
      for (const [index, phrase] of ranking.phrases.entries()) {
        const fit = Math.max(0, ...matches.flatMap((each) => (each.phrase === phrase ? each.fit : [])))
        if (fit === 0) continue
        ranking.add(index, fit, owner, [id])
        if ((counts[index] = (counts[index] ?? 0) + 1) === mostLinesPerWord)
          mayMatch = quickCheckFor(
            ranking.phrases.filter((_, each) => (counts[each] ?? 0) < mostLinesPerWord),
          )
      }
    }
  }
  for (const { id, score, missing } of ranking.best()) {
    const spot = spots.get(id)
    hits.push(...(spot ? hitsAt(spot, query) : []).map((hit) => ({ ...hit, score, missing })))
  }
}

/** `panes` has the one that changed last first. */
export async function searchInMemory(panes: SearchedPane[], query: Query): Promise<OutputHit[]> {
  const hits: OutputHit[] = []
  await mapInSlices((givesLines(query) ? findLines : rankPanes)(panes, query, hits), () => undefined)
  return hits.slice(0, query.limit)
}
