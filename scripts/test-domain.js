// Takes the place of async-hook-domain in the tests' bundles. That package follows every promise, to tell which test
// a stray error belongs to, and so costs a tenth of a test's time. Our tests run in turn: it is the running one's.

/** tap opens two for the file, and then one for each test as it is declared. */
const open = new Set()

function blameRunningTest(error, origin) {
  const [file, , running = file] = open
  running.onerror(error, origin)
}

export class Domain {
  constructor(onerror) {
    this.onerror = onerror
    if (open.add(this).size === 1) process.on('uncaughtException', blameRunningTest)
  }

  destroy() {
    if (open.delete(this) && open.size === 0) process.off('uncaughtException', blameRunningTest)
  }
}
