/** A close, Ctrl+C, a shutdown and Ctrl+Z are no failures. The statuses for a stop differ between Linux and macOS. */
export const interruptions = [129, 130, 143, 145, 146, 147, 148, 149, 150]
