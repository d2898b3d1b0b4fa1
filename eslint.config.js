import js from '@eslint/js'
import globals from 'globals'
import typescript from 'typescript-eslint'

const message = 'This import runs against the layers in server/README.md.'
const folder = (names) => `(^|/)(${names})/`

function forbid(files, ...patterns) {
  const restricted = patterns.map((pattern) => ({
    message,
    ...(pattern.regex ? pattern : { regex: pattern }),
  }))
  return {
    files: [files],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: restricted }] },
  }
}

/** The server's folders, lowest first. Each may import only from the folders before it. */
const layers = [
  'timing',
  'platform',
  'model',
  'reconcile',
  'store',
  'settings',
  'agents',
  'search',
  'copies',
  'herdr',
  'shells',
  'sessions',
  'ssh',
  'panes',
  'http',
  'features',
]

/** Whatever is above a layer: the later folders, the entry points and the plugin. */
const above = (layer) => [
  folder(['plugin', 'process', ...layers.slice(layers.indexOf(layer) + 1)].join('|')),
  '(^|/)(app|main)\\.js$',
]

/** The model and the reconciler may import only packages that compute, so they cannot do I/O. */
const packagesWithEffects = '^(?!\\.|typebox$|node:(path|util|crypto)$)'
const commonWithEffects = 'common/(?!(hash|json-shape|secrets|text)\\.js$)'

function pure(layer) {
  const config = forbid(
    `server/${layer}/**`,
    ...above(layer),
    folder('timing|platform'),
    packagesWithEffects,
    commonWithEffects,
  )
  const effects = ['process', 'fetch', 'console', 'performance', 'setTimeout', 'setInterval', 'setImmediate']
  config.rules['no-restricted-globals'] = ['error', ...effects]
  config.rules['no-restricted-properties'] = ['error', { object: 'Date', property: 'now' }]
  return config
}

/**
 * The server's files that may use Node's own calls on files and processes. They touch only the folders of retrace and
 * herdr, or a terminal, or they run in a worker. A user's folder may be on a mount that hangs, so it is reached through `platform/outside`.
 */
const withOwnFiles = [
  'platform/outside/**',
  'main.ts',
  'agents/{carrying,reading}/*',
  'settings/{read,settings-file}.ts',
  '{copies,process,search,store,ssh}/**',
  'features/{inbox/*,output/last-lines-file,setup/invitation,status/routes}.ts',
  'herdr/{dial,popup-process,session-file,sockets}.ts',
  'panes/launcher.ts',
  'shells/{hook-file,hook-parts,shell-notes,hooked-shells,show-above-prompt,ticket}.ts',
]

const throughOutside = {
  files: ['server/**'],
  ignores: withOwnFiles.map((files) => `server/${files}`),
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: '^(node:)?(fs|fs/promises|child_process)$',
            message: "Reach a user's files and other programs through server/platform/outside.",
          },
        ],
      },
    ],
  },
}

/** Only the gate may say that a text has passed it. */
const throughGate = {
  files: ['{common,server,plugin}/**/*.ts'],
  ignores: ['common/secrets.ts'],
  rules: {
    'no-restricted-syntax': [
      'error',
      {
        selector: 'TSAsExpression > .typeAnnotation Identifier[name="Masked"]',
        message: 'Pass the text through a function of common/secrets.ts.',
      },
    ],
  },
}

/** A wait throws when it times out. Counted as an assertion, it would be one that cannot fail. */
const waitsAreNoAssertions = {
  files: ['{test,trials}/**/*.ts'],
  rules: {
    'no-restricted-syntax': [
      'error',
      ...['arguments.0.callee', 'arguments.0.argument.callee'].map((called) => ({
        selector: `CallExpression[callee.object.name="t"][callee.property.name=/^(ok|resolves)$/][${called}.name=/^until/]`,
        message: 'Await the wait by itself, and assert something of what it gives.',
      })),
    ],
  },
}

/** One step up from a feature's own folder is another feature. */
const otherFeature = (depth) => `^(\\.\\./){${depth}}[^.]`

export default typescript.config(
  { ignores: ['dist', '.tap', 'plugin/client/api.d.ts', '**/.venv'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{common,server,plugin,scripts}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // Fastify tells handlers and hooks apart by whether they are async.
    rules: { '@typescript-eslint/require-await': 'off' },
  },
  forbid('common/**', folder('server|plugin')),
  forbid('plugin/**', '^(\\.\\./)+server/'),
  forbid('server/app.ts', folder('plugin|process'), 'main\\.js$'),
  forbid('server/process/**', folder('plugin|features'), '(^|/)(app|main)\\.js$'),
  layers.map((layer) => forbid(`server/${layer}/**`, ...above(layer))),
  throughOutside,
  throughGate,
  waitsAreNoAssertions,
  pure('model'),
  pure('reconcile'),
  forbid('server/features/*/*', ...above('features'), otherFeature(1)),
  forbid('server/features/*/*/*', ...above('features'), otherFeature(2)),
)
