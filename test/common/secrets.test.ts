import fc from 'fast-check'
import t from 'tap'
import { maskArguments, maskSecrets, maskText } from '../../common/secrets.js'
import { isRight, readSet, withSecrets } from '../support/secret-set.js'

const labelled = ['first-half', 'second-half', 'third-part', 'held-out', 'later'].flatMap(readSet)

t.test('secrets are masked, and the rest of the line stays', async (t) => {
  for (const line of [
    'mysql -u root -pSECRET db',
    'psql postgres://me:SECRET@db/app',
    'deploy --password SECRET prod',
    'deploy --api-key=SECRET',
    'API_TOKEN=SECRET npm start',
    'PGPASSWORD=SECRET psql',
    'export AWS_SECRET_ACCESS_KEY=SECRET; aws s3 ls',
    'docker run -e DB_PASSWORD=SECRET app',
    'curl -H "Authorization: Bearer SECRET" https://example.com',
    `curl -H 'X-Api-Key: SECRET' https://example.com`,
    'curl -u me:SECRET https://example.com',
    `curl 'https://example.com/?a=1&access_token=SECRET&b=2'`,
    `curl -d '{"password": "SECRET"}' https://example.com`,
    'sshpass -p SECRET ssh box',
    'redis-cli -h db -a SECRET',
    'docker login -u me -p SECRET',
    'echo SECRET |\n  docker login --password-stdin',
  ])
    for (const mask of [maskSecrets, maskText])
      t.equal(mask(line.replace(/(?<!_)SECRET/, 'hunter2')), line.replace(/(?<!_)SECRET/, '<secret>'))
  t.equal(maskSecrets(`deploy --password 'two words' prod`), 'deploy --password <secret> prod')
  for (const key of [
    `ghp_${'a'.repeat(36)}`,
    `sk-${'b'.repeat(30)}`,
    `AKIA${'C'.repeat(16)}`,
    `xoxb-${'1'.repeat(20)}`,
    ...['rk_live_', 'github_pat_', 'glpat-', 'npm_', 'hf_', 'eyJabcdefgh.eyJabcdefgh.'].map(
      (start) => start + 'd'.repeat(36),
    ),
    `AIza${'e'.repeat(35)}`,
  ])
    t.same([maskSecrets(`tool ${key} go`), maskText(`a\n${key}\nb`)], ['tool <secret> go', 'a\n<secret>\nb'])
})

t.test('a text loses the secrets of settings and key files too, and keeps its prose', async (t) => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`)
  for (const text of [
    'db:\n  password: SECRET\n  port: 5432',
    'api_key = "SECRET"',
    `${begin}\nSECRET\nSECRET\n${end}\nafter`,
    `SECRET\n${end}`,
    `{"pem": "${begin}SECRET${end}"}`,
  ])
    t.equal(
      maskText(text.replace('-SECRET', `-\\nSECRET`).replaceAll('SECRET', 'MIIEow9'.repeat(8))),
      text.replaceAll('SECRET', '<secret>'),
    )
  for (const prose of [
    'Unexpected token: identifier',
    'The password: 8 characters at least',
    'tokens: 12345678',
  ])
    t.equal(maskText(prose), prose)
})

t.test('references and everyday lines are no secrets', async (t) => {
  for (const line of [
    'deploy --token $API_TOKEN',
    'API_TOKEN="$(pass show api)" npm start',
    'curl -H "Authorization: Bearer ${TOKEN}" https://example.com',
    'psql --no-password db',
    'mysql -u root -p',
    'docker run -p 8080:80 app',
    'ssh -p 2222 pi@box',
    'mkdir -p tokens && vim password.txt',
    'docker login --password-stdin',
    'llm --max-tokens 100',
    'git clone git@example.com:me/secret.git',
    'PORT=4000 npm run dev',
  ])
    t.equal(maskSecrets(line), line)
})

t.test('an argument is masked whole, whatever its text', async (t) => {
  const value = fc.string({ minLength: 2 }).filter((text) => !/^[-/]/.test(text))
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(
        value,
        (text) =>
          String(maskArguments(['deploy', '--password', text, 'prod'])) === 'deploy,--password,<secret>,prod',
      ),
      { seed: 1 },
    ),
  )
  t.same(maskArguments(['env', 'DB_PASSWORD=two words', 'app']), ['env', 'DB_PASSWORD=<secret>', 'app'])
  t.same(maskArguments(['curl', '-H', 'Authorization: Bearer x']), [
    'curl',
    '-H',
    'Authorization: Bearer <secret>',
  ])
})

t.test('each labelled line is masked whole or left alone, but for the known misses', async (t) => {
  const wrong = labelled.filter((line) => !isRight(line, { maskSecrets, maskText }))
  t.same(
    wrong.map(({ template }) => template),
    [
      'BUNDLE_GEMS__EXAMPLE__COM: "me:«pw»"',
      'microk8s join 10.0.0.1:25000/«h32»/«h12»',
      'poetry config http-basic.internal publisher «pw»',
      'WARNING! Using --password via the CLI is insecure. Use --password-stdin.',
      '  password: <%= ENV["SHOP_DATABASE_PASSWORD"] %>',
    ],
  )
})

t.test('a process is judged like its line', async (t) => {
  for (const line of [
    'mysql -h db -u root -pSECRET shop',
    'aws configure set aws_secret_access_key SECRET',
    'az login --service-principal -u app -p SECRET',
    'gh secret set NAME --body SECRET',
    'docker run --name mysql -p3306:3306 -e SKIP_AUTH=true -e CREDENTIALS=./sa.json mysql',
  ])
    t.equal(
      maskArguments(line.replace('SECRET', '$hunter2').split(' ')).join(' '),
      line.replace('SECRET', '<secret>'),
    )
})

t.test('masking twice changes nothing, and printed lines keep their places', async (t) => {
  const words = labelled.flatMap(({ template }) => withSecrets(template).split(/(?<=[\s=:'"])/))
  const syntax = fc.constantFrom(...'\'"\n \\()$', '\\\n', '--password ', 'TOKEN=', '<secret>')
  const pieces = fc.array(fc.oneof(fc.constantFrom(...new Set(words)), syntax), {
    maxLength: 16,
    size: 'max',
  })
  const holds = (parts) => {
    const text = parts.join('')
    const [line, printed, argv] = [maskSecrets(text), maskText(text), maskArguments(parts)]
    return (
      maskSecrets(line) === line &&
      maskText(printed) === printed &&
      printed.split('\n').length === text.split('\n').length &&
      String(maskArguments(argv)) === String(argv)
    )
  }
  t.doesNotThrow(() => fc.assert(fc.property(pieces, holds), { seed: 1, numRuns: 500 }))
  t.equal(
    maskText('SECRET_KEY=<secret>&rest(x)'),
    'SECRET_KEY=<secret>',
    'what was masked in part is finished',
  )
})

t.test('a mask does not make secrets of the ids after it', async (t) => {
  const ids = withSecrets(' «a22»'.repeat(20))
  const text = `${withSecrets('«a40»')}${ids}\nthe next line`
  t.equal(maskText(text), `<secret>${ids}\nthe next line`)
})

t.test('a line of 10 MB that is built to backtrack is read to its end', async (t) => {
  for (const piece of ['password', '-']) {
    const line = `tool ://${piece.repeat(10_000_000 / piece.length)} --token`
    for (const mask of [maskSecrets, maskText]) t.ok(mask(`${line} hunter2`) === `${line} <secret>`, piece)
  }
})

t.test('a key of 10 MB is masked', async (t) => {
  for (const start of ['eyJaaaaaaaa.eyJ', '']) t.ok(maskText(start + 'xZ1'.repeat(3_400_000)) === '<secret>')
})
