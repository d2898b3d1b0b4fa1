// Records never change once they are committed, so whatever is worked out from one version of them can be kept.
// Most changes touch only what is open. Their versions share a base, and with it all that is known of what has ended.

interface Versioned {
  workspaces: object[]
}

/** By the list of workspaces, which `{ ...records, pending }` keeps and an edit's copy does not. */
const bases = new WeakMap<object[], Versioned>()

/** The first version that had the same ended records, losses and tombstones. An edit's copy has none. */
export function baseOf<Kept extends Versioned>({ workspaces }: Kept): Kept | undefined {
  return bases.get(workspaces) as Kept | undefined
}

/** Declares that these records will not change. They are their own base, unless they have all that has ended from `earlier`. */
export function asVersion<Kept extends Versioned>(records: Kept, earlier?: Kept): Kept {
  if (!baseOf(records)) bases.set(records.workspaces, (earlier && baseOf(earlier)) ?? records)
  return records
}

/**
 * Builds an index once for each version of the records.
 * An edit may use an index only before it adds, moves, ends or removes a record.
 */
export function indexed<Source extends object, Index>(build: (source: Source) => Index) {
  const indexes = new WeakMap<Source, Index>()
  return (source: Source): Index => {
    const index = indexes.get(source) ?? build(source)
    indexes.set(source, index)
    return index
  }
}

/**
 * Builds an index once for as long as what has ended stays the same. `build` is given the base, so it must rely
 * on nothing that is open. Inside an edit it runs every time.
 */
export function indexedByEnded<Source extends Versioned, Index>(build: (source: Source) => Index) {
  const ofBase = indexed(build)
  return (source: Source): Index => {
    const base = baseOf(source)
    return base ? ofBase(base) : build(source)
  }
}
