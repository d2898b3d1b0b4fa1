// The popup of the picker, or of its reader alone. herdr closes it when this process ends.
import { connect, type Schemas } from '../client/client.js'
import { Picker } from './picker.js'

const { RETRACE_UNREAD: unread } = process.env
const picker = new Picker(connect())
await (unread ? picker.readOnly(JSON.parse(unread) as Schemas['UnreadEntry']) : picker.run())
process.exit()
