import { Type } from 'typebox'

export interface Split {
  direction: 'right' | 'down'
  /** The share of the first side. */
  ratio: number
  first: Layout
  second: Layout
}

/** A tab's split tree. */
export type Layout = { paneId: string } | Split

export const LayoutSchema = Type.Unsafe<Layout>(
  Type.Cyclic(
    {
      Layout: Type.Union([
        Type.Object({ paneId: Type.String() }),
        Type.Object({
          direction: Type.Enum(['right', 'down']),
          ratio: Type.Number(),
          first: Type.Ref('Layout'),
          second: Type.Ref('Layout'),
        }),
      ]),
    },
    'Layout',
  ),
)

export function leavesOf(layout: Layout): string[] {
  return 'paneId' in layout ? [layout.paneId] : [...leavesOf(layout.first), ...leavesOf(layout.second)]
}

export function renameLeaves(layout: Layout, rename: (paneId: string) => string): Layout {
  if ('paneId' in layout) return { paneId: rename(layout.paneId) }
  return { ...layout, first: renameLeaves(layout.first, rename), second: renameLeaves(layout.second, rename) }
}

/** The tree with only some of its panes, as herdr would leave it after closing the others. */
export function keepLeaves(layout: Layout, keep: (paneId: string) => boolean): Layout | undefined {
  if ('paneId' in layout) return keep(layout.paneId) ? layout : undefined
  const first = keepLeaves(layout.first, keep)
  const second = keepLeaves(layout.second, keep)
  return first && second ? { ...layout, first, second } : (first ?? second)
}

export function firstLeafOf(layout: Layout): string {
  return 'paneId' in layout ? layout.paneId : firstLeafOf(layout.first)
}
