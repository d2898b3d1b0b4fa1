import t from 'tap'

const never = () => new Promise(() => {})

t.test('first', async (t) => t.pass())
t.test('throws', () => (setImmediate(() => JSON.parse('thrown')), never()))
t.test('rejects', () => (void Promise.reject(new Error('rejected')), never()))
t.test('last', async (t) => t.pass())
