import { existsSync } from 'node:fs'
import t from 'tap'
import { contract, schemathesis } from '../../trials/contract.js'
import { needs } from '../examples/tools.js'

t.test(
  'generated requests get no reply outside the contract',
  needs(existsSync(schemathesis), 'run trials/install-schemathesis first'),
  async (t) => {
    const { requests } = await contract(t, { size: 3, isQuick: true, seed: 1 })
    t.ok(requests >= 10, 'requests were generated', { requests })
  },
)
