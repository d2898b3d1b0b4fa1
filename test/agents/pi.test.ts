import t from 'tap'
import { testStandIn } from './stand-in-checks.js'

testStandIn(t, 'pi')
