// Turns what tmux has captured of terminals into one picture.
import { widthOf } from '../common/width.js'

const [cellWidth, cellHeight, margin] = [8.4, 19, 14]
const [paper, ink] = ['#16181d', '#d8dee9']

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')

/** tmux gives the attributes as codes, which hold from one row to the next. */
function shapesOf(captured) {
  const attributes = new Set()
  const ends = { 0: [1, 2, 4, 7], 22: [1, 2], 24: [4], 27: [7] }
  return captured.split('\n').flatMap((line, row) => {
    let column = 0
    // eslint-disable-next-line no-control-regex
    return line.split(/\x1b\[([\d;]*)m/).flatMap((piece, index) => {
      if (index % 2 === 1) {
        for (const code of piece.split(';').map(Number)) {
          if (ends[code]) ends[code].forEach((ended) => attributes.delete(ended))
          else attributes.add(code)
        }
        return []
      }
      const [x, y, width] = [
        margin + column * cellWidth,
        margin + row * cellHeight,
        widthOf(piece) * cellWidth,
      ].map((value) => value.toFixed(1))
      column += widthOf(piece)
      const style = [
        attributes.has(1) && 'font-weight="bold"',
        attributes.has(2) && 'opacity="0.55"',
        attributes.has(4) && 'text-decoration="underline"',
        `fill="${attributes.has(7) ? paper : ink}"`,
      ]
      return [
        attributes.has(7) &&
          piece &&
          `<rect x="${x}" y="${y}" width="${(+width + 0.5).toFixed(1)}" height="${cellHeight}" fill="${ink}"/>`,
        piece.trim() &&
          `<text x="${x}" y="${+y + 14}" textLength="${width}" ${style.filter(Boolean).join(' ')}>${escaped(piece).replaceAll(' ', '&#160;')}</text>`,
      ].filter(Boolean)
    })
  })
}

/** The screens all have this size in cells, and stand one below another. */
export function screensAsSvg(screens, size) {
  const width = Math.round(size.width * cellWidth + 2 * margin)
  const height = size.height * cellHeight + 2 * margin
  const step = height + margin
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${screens.length * step - margin}" font-family="monospace" font-size="14">`,
    ...screens.flatMap((screen, index) => [
      `<g transform="translate(0 ${index * step})">`,
      `<rect width="${width}" height="${height}" rx="8" fill="${paper}"/>`,
      ...shapesOf(screen),
      '</g>',
    ]),
    '</svg>\n',
  ].join('\n')
}
