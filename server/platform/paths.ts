/** Linux appends this to the name of a directory that was removed under a process. */
export const directoryOf = (cwd?: string | null) => cwd?.replace(/ \(deleted\)$/, '')
