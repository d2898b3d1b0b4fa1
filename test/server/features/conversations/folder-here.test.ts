import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import t from 'tap'
import { checkoutOf } from '../../../../server/features/conversations/carrying/checkouts.js'
import {
  differenceFrom,
  foldersInRepository,
} from '../../../../server/features/conversations/carrying/folder-here.js'
import { createHome } from '../../../support/home.js'

t.test("another host's folder is found in the checkouts that have been used here", async (t) => {
  const home = createHome(t)
  const git = (name, ...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: home.directory(name),
      env: home.env,
      stdio: 'pipe',
    })
  const begin = (name, remote?) => {
    git(name, 'init', '-b', 'main')
    git(name, 'commit', '--allow-empty', '-m', name)
    if (remote) git(name, 'remote', 'add', 'origin', remote)
  }
  begin('far', 'https://me:hunter2@example.com/Team/app.git')
  begin('shallow', 'git@example.com:team/app')
  begin('other', 'git@example.com:team/other')
  git('clone', 'clone', '../far', '.')
  git('clone', 'worktree', 'add', '-b', 'fix', '../fix')
  const [far, shallow, other, clone, fix] = ['far', 'shallow', 'other', 'clone', 'fix'].map((name) =>
    home.directory(`${name}/web`),
  )
  const among = async (...folders) => {
    const data = { workspaces: [], conversations: folders.map((cwd) => ({ cwd })) }
    return foldersInRepository({ catalog: { own: () => [{ records: { data } }] } }, await checkoutOf(far))
  }

  t.notMatch(JSON.stringify(await checkoutOf(far)), 'hunter2')
  t.same(await among(other, home.path), [])
  t.same(await among(other, join(home.path, 'shallow')), [shallow], 'by its remote')
  t.same(await among(fix), [clone], 'by its first commit, and on its branch')
  t.same(await among(shallow, clone), [shallow, clone])
  t.equal(await differenceFrom(await checkoutOf(far), 'devbox', clone), undefined)
  git('far', 'switch', '-c', 'fix')
  t.same(await among(clone), [fix])
  t.match(
    await differenceFrom(await checkoutOf(far), 'devbox', clone),
    /it is on fix at (\w{7}), and here on main at \1\./,
  )
})
