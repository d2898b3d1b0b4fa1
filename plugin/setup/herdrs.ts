import type { RunningHerdr } from '../../common/internal.js'
import type { Locations } from '../../common/locations.js'
import { callInternal } from '../client/internal.js'
import { reachServer } from '../client/server.js'

/** Has the server ask every running herdr for its version, or to reload its config. */
export function askEachHerdr(locations: Locations, errand: 'ping' | 'reload'): Promise<RunningHerdr[]> {
  return callInternal(reachServer(locations), 'askHerdrs', { errand })
}
