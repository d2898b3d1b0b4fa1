import { userInfo } from 'node:os'

/** From the kernel. `userInfo()` asks the user database, which a container or a logout on macOS can take away. */
export const userId = process.getuid?.() ?? 0

/** OpenSSH will not start for a user that it cannot look up. */
export function canLookUpUser(): boolean {
  try {
    return Boolean(userInfo())
  } catch {
    return false
  }
}
