// The popup of the picker, or of its reader alone. herdr closes it when this process ends.
import { connect, type Schemas } from '../client/client.js'
import { Picker } from './picker.js'

const { RETRACE_UNREAD: unread } = process.env
// Before the keyboard is read, since the key may have been pressed again already.
const nextKey = unread ? (await import('./next-key.js')).nextKey() : undefined
const picker = new Picker(connect())
await (unread ? picker.readOnly(JSON.parse(unread) as Schemas['UnreadEntry'], nextKey) : picker.run())
process.exit()
