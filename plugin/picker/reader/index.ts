// All that needs the Markdown parser. It is a bundle of its own, so that no other start has to read it.
export { itemRows } from '../../present/text/messages.js'
export { exchangePreview, passagePreview } from '../exchange-preview.js'
export { Reader } from './reader.js'
