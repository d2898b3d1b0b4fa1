import { files } from '../platform/outside/files.js'

export const usableDirectory = (path: string) => files.usableDirectory(path)
