import { eventPassMs } from '../../herdr/quirks.js'

/** One pass of herdr's event delivery, with room for a busy machine. */
const passWithSlackMs = eventPassMs + 70

/** Says whether focus events may still be on their way, from the hooks and events of the last pass. */
export class FocusActivity {
  #busyUntil = 0
  /** Hooks that our own switches will cause, and until when to expect them. */
  #ownHooks = 0
  #ownHooksUntil = 0

  get busyForMs(): number {
    return Math.max(0, this.#busyUntil - performance.now())
  }

  markBusy(): void {
    this.#busyUntil = performance.now() + passWithSlackMs
  }

  expectOwnHook(): void {
    if (performance.now() > this.#ownHooksUntil) this.#ownHooks = 0
    this.#ownHooks += 1
    this.#ownHooksUntil = performance.now() + eventPassMs
  }

  /** Returns whether the hook was for a move of the user's. Our own moves are known, so they make no press wait. */
  hookRan(): boolean {
    const isOwn = this.#ownHooks > 0 && performance.now() <= this.#ownHooksUntil
    if (isOwn) this.#ownHooks -= 1
    else this.markBusy()
    return !isOwn
  }

  /** An event for our own switch starts no wait. It does prolong one, as the user's moves may be queued behind it. */
  eventArrived(isEcho: boolean): void {
    if (!isEcho || this.busyForMs > 0) this.markBusy()
  }
}
