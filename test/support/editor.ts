import { createHome } from './home.js'
import { retraceIn } from './retrace.js'

/** An editor that keeps one workspace in a partition, and remembers the revision that it last saw. */
export async function editorOn(retrace, partition = 'app:nvim', key = 'project') {
  const base = `/v1/partitions/${partition}`
  await retrace.send('PUT', base)
  const { id, revision } = await retrace.post(`${base}/workspaces`, { key, label: key })
  const path = `${base}/workspaces/${id}`
  const editor = {
    base,
    id,
    path,
    revision,
    /** Reads without taking note, as a test does. */
    peek: (query = '') => retrace.get(path + query),
    async read() {
      const workspace = await editor.peek()
      editor.revision = workspace.revision
      return workspace
    },
    async send(edit) {
      const reply = await retrace.send('PATCH', path, { baseRevision: editor.revision, ...edit })
      if (reply.status === 200) editor.revision = reply.body.revision
      return reply
    },
    async save(edit) {
      const { status, body } = await editor.send(edit)
      if (status !== 200) throw new Error(JSON.stringify(body))
      return body
    },
    tabs: async () => (await editor.peek()).tabs.map(({ key }) => key),
    drafts: async () =>
      Object.fromEntries((await editor.peek()).documents.map(({ key, draft }) => [key, draft])),
  }
  return editor
}

/** A server with no herdr. */
export async function createEditorScene(t, settings = '') {
  const home = createHome(t)
  const retrace = retraceIn(home, { injects: true })
  if (settings) retrace.configure(settings)
  await retrace.serve()
  return {
    home,
    retrace,
    editor: (partition?, key?) => editorOn(retrace, partition, key),
    restart: (whileDown?) =>
      retrace
        .kill()
        .then(whileDown)
        .then(() => retrace.serve()),
  }
}
