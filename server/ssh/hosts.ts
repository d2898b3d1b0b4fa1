import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import type { Low } from 'lowdb'
import pLimit from 'p-limit'
import type { Logger } from 'pino'
import { shortHash } from '../../common/hash.js'
import type { Locations } from '../../common/locations.js'
import { unlessSame } from '../model/unless-same.js'
import type { Catalog } from '../store/catalog.js'
import type { Partition } from '../store/partition.js'
import { StoredFile } from '../store/stored-file.js'
import { KeyedQueue } from '../timing/keyed-queue.js'
import { HostUnavailable } from './failures.js'
import type { Listing } from './feed.js'
import { Link } from './link.js'
import { readHostList, type Host, type HostList } from './list.js'

/** The other machines whose partitions are mirrored here, each with its link. */
export class Hosts {
  readonly instance = randomUUID()
  readonly #stored: StoredFile<HostList>
  readonly #catalog: Catalog
  readonly #locations: Locations
  readonly #log: Logger
  readonly #links = new Map<string, Link>()
  readonly #inTurn = pLimit(1)
  readonly #turns = new KeyedQueue()

  private constructor(db: Low<HostList>, catalog: Catalog, locations: Locations, log: Logger) {
    this.#stored = new StoredFile(db, () => this.#publishServers())
    this.#catalog = catalog
    this.#locations = locations
    this.#log = log
    this.#publishServers()
  }

  static async open(catalog: Catalog, locations: Locations, log: Logger) {
    const { db, warnings } = await readHostList(locations.hosts)
    return { hosts: new Hosts(db, catalog, locations, log), warnings }
  }

  /** What other hosts know this server by. A copy of the data folder is another server. */
  get server(): string {
    const { home } = this.#locations
    return shortHash(JSON.stringify([hostname(), home, statSync(home).ino]))
  }

  all(): Host[] {
    return this.#stored.data.items
  }

  linkOf(name: string): Link | undefined {
    return this.#links.get(name)
  }

  /** The link that leads to a mirror's home: a connected one, if it goes by several names. */
  linkTo({ records }: Partition): Link | undefined {
    const { mirror } = records.data
    const links = this.all()
      .filter(({ name, server }) => mirror && (server ? server === mirror.server : name === mirror.host))
      .flatMap(({ name }) => this.#links.get(name) ?? [])
    return links.find(({ remote }) => remote) ?? links[0]
  }

  start(): void {
    for (const host of this.all()) this.#connect(host)
  }

  /** Stores the host and tries it afresh, unless it is connected already. */
  put(name: string, target: string): Promise<Link> {
    return this.#inTurn(async () => {
      const known = this.all().find((host) => host.name === name)
      const link = this.#links.get(name)
      if (known?.target === target && link?.remote) return link
      const host = known?.target === target ? known : { name, target }
      await this.#change((items) =>
        known ? items.map((each) => (each.name === name ? host : each)) : [...items, host],
      )
      await link?.stop()
      return this.#connect(host)
    })
  }

  /** Its mirrors stay. */
  remove(name: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#change((items) => items.filter((host) => host.name !== name))
      await this.#links.get(name)?.stop()
      this.#links.delete(name)
    })
  }

  stop(): Promise<void> {
    return this.#inTurn(async () => {
      await Promise.all([...this.#links.values()].map((link) => link.stop()))
      await this.#stored.close()
    })
  }

  #connect({ name, target }: Host): Link {
    const { home, shortSockets } = this.#locations
    const onMet = async ({ server, instance }: Listing) => {
      if (instance === this.instance)
        throw new HostUnavailable(
          `${target} is this very server.`,
          `Run "retrace host remove ${name}".`,
          true,
        )
      await this.#change((items) =>
        items.map((host) => (host.name === name && host.target === target ? { ...host, server } : host)),
      )
    }
    // Not in the data folder, whose path may be too long, or hold what ssh reads as syntax.
    const socketPrefix = join(shortSockets, shortHash(`${home}\n${name}`))
    const link = new Link({
      name,
      target,
      socketPrefix,
      onMet,
      catalog: this.#catalog,
      log: this.#log,
      turns: this.#turns,
    })
    this.#links.set(name, link)
    return link
  }

  #change(change: (items: Host[]) => Host[]): Promise<void> {
    return this.#stored.commit((stored) => unlessSame(stored, { items: change(stored.items) }))
  }

  #publishServers(): void {
    this.#catalog.servers.clear()
    for (const { name, server } of this.all()) if (server) this.#catalog.servers.set(name, server)
  }
}
