export { outputOf } from './outside/programs.js'
