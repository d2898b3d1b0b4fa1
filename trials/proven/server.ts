// The server of a round, and the troubles that it can be in.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { delay } from '../../bench/support.js'
import { internalPaths } from '../../common/internal.js'
import { retraceIn, run } from '../../test/support/retrace.js'
import { until } from '../../test/support/until.js'

const diskMegabytes = 16

/** False where mounting is not allowed. The shell unmounts when its input ends, so also if the trial is killed. */
async function mountSmallDisk(home, folder) {
  const script = `mount -t tmpfs -o size=${diskMegabytes}m,mode=700 trial "$0" && echo && { read -r _; umount -l "$0"; }`
  const holder = spawn('sh', ['-c', script, folder], { detached: true, stdio: ['pipe', 'pipe', 'ignore'] })
  const closed = once(holder, 'close')
  const isMounted = await Promise.race([
    once(holder.stdout, 'data').then(() => true),
    closed.then(() => false),
  ])
  if (isMounted) home.onTeardown(() => holder.stdin.end() && closed)
  return isMounted
}

/** Replaces the scene's server by that of the build in `root`, on a disk that can fill up. */
export async function startServer(scene, root, { restoresAutomatically }) {
  const { home, herdr } = scene
  const folder = scene.retrace.locations.home
  await scene.retrace.kill()
  rmSync(folder, { recursive: true })
  mkdirSync(folder, { mode: 0o700 })
  const isMounted = await mountSmallDisk(home, folder)
  const retrace = retraceIn(home, { root })
  retrace.configure(`auto_restore = ${restoresAutomatically}`)
  await retrace.serve()
  if (restoresAutomatically) await scene.link(root)

  const { partitions } = retrace.locations
  const partitionFolder = join(partitions, await until(() => readdirSync(partitions)[0]))
  const filler = join(folder, 'filler')
  const limitFiles = async (bytes) =>
    execFileSync('prlimit', [`--pid=${await retrace.pid()}`, `--fsize=${bytes}:`])

  function fill() {
    try {
      writeFileSync(filler, Buffer.alloc(diskMegabytes << 20))
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error
    }
  }

  const troubles = {
    stopped: retrace.stop,
    killed: retrace.kill,
    'out of disk': () => (isMounted ? fill() : limitFiles(0)),
  }

  const server = {
    partitionFolder,
    trouble: undefined,
    troubles: Object.keys(troubles),

    async begin(trouble) {
      server.trouble = trouble
      await troubles[trouble]()
    },

    async recover() {
      if (server.trouble === 'out of disk') await (isMounted ? rmSync(filler) : limitFiles('unlimited'))
      // A linked plugin's hook may start a server first.
      else if (server.trouble) await retrace.serve().catch(() => until(retrace.pid, 'a server'))
      server.trouble = undefined
    },

    /** Gives the server a second or more to notice what no hook tells it, and longer on a machine that is slow to run it. */
    async watch(mostMs = 0, isEnough = async () => true) {
      for (let ms = 0; ms < 1000 || (ms < mostMs && !(await isEnough())); ms += 100)
        await delay(100).then(retrace.pid)
    },

    /** herdr and the server have to outlive an automatic restore, or the next start shows the checklist instead. */
    async isOnProbation() {
      const records = await until(() => readFileSync(join(partitionFolder, 'records.json'), 'utf8'))
      return records.includes('"isAutoRestoreOnTrial"')
    },

    async isRestoring() {
      const { toCreate, filling } = await retrace.get(internalPaths.progress.replace(':partition', 'local'))
      return toCreate + filling > 0
    },

    /** What herdr runs for the resume key. */
    pressResume: (herdrId) =>
      run('/bin/sh', [join(root, 'plugin/launch'), 'action', 'resume'], {
        env: { ...home.env, ...herdr.paneEnv, HERDR_PANE_ID: herdrId },
      }),
  }
  return server
}
