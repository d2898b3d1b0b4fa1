/** Returns `previous` itself when `next` would be stored the same, which spares the write. */
export function unlessSame<Data>(previous: Data, next: Data): Data {
  return JSON.stringify(previous) === JSON.stringify(next) ? previous : next
}
