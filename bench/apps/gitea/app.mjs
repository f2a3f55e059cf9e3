// Gitea, a code forge, with one organisation and three repositories.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { lifecycle } from '../lib/lifecycle.mjs';
import { freePort, LOOPBACK, readSqlite, run, startServer } from '../lib/system.mjs';
import { ADMIN, fill, PEOPLE } from './seed.mjs';

export const home = '/';

export { tasks } from './tasks.mjs';

const folder = import.meta.dirname;
// Gitea does not run as root, so root runs it as "nobody".
const OWNER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

const REPOSITORY = '(SELECT name FROM repository WHERE id = repo_id)';
const USER = (id) => `(SELECT name FROM user WHERE id = ${id})`;
const RECORDS = {
  repository: `SELECT name AS key, owner_name AS owner, name, description, website, default_branch, is_private,
    is_archived, is_template FROM repository`,
  issue: `SELECT ${REPOSITORY} || '#' || "index" AS key, ${REPOSITORY} AS repository, name AS title, content,
    is_closed, is_pull, is_locked, deadline_unix,
    (SELECT name FROM milestone WHERE id = milestone_id) AS milestone,
    (SELECT group_concat(name) FROM issue_label JOIN label l ON l.id = label_id WHERE issue_id = i.id) AS labels,
    (SELECT group_concat(${USER('assignee_id')}) FROM issue_assignees WHERE issue_id = i.id) AS assignees,
    (SELECT head_branch || ' into ' || base_branch FROM pull_request WHERE issue_id = i.id) AS merges
    FROM issue i`,
  comment: `SELECT id AS key, content,
    (SELECT ${REPOSITORY} || '#' || "index" FROM issue WHERE id = issue_id) AS issue FROM comment WHERE type = 0`,
  label: 'SELECT id AS key, name, color, description FROM label',
  milestone: 'SELECT id AS key, name, content, is_closed FROM milestone',
  release: `SELECT ${REPOSITORY} || ' ' || tag_name AS key, tag_name, title, note, created_unix FROM release`,
  star: `SELECT ${USER('uid')} || ' ' || ${REPOSITORY} AS key FROM star`,
  watch: `SELECT ${USER('user_id')} || ' ' || ${REPOSITORY} AS key, mode FROM watch`,
  collaborator: `SELECT ${USER('user_id')} || ' ' || ${REPOSITORY} AS key, mode FROM collaboration`,
  member: `SELECT ${USER('uid')} || ' ' || team_id AS key FROM team_user`,
  user: 'SELECT name AS key, full_name, email, passwd, description, location, website, visibility FROM user',
  branch: `SELECT ${REPOSITORY} || ' ' || name AS key, commit_id, name, ${REPOSITORY} AS repository,
    (SELECT owner_name FROM repository WHERE id = repo_id) AS owner FROM branch WHERE NOT is_deleted`,
};

async function server({ cache, data, ...address }) {
  const values = { data, ...address };
  const config = join(data, 'app.ini');
  const template = readFileSync(join(folder, 'app.ini'), 'utf8');
  writeFileSync(
    config,
    template.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]),
  );
  if (OWNER.uid) await run('chown', ['-R', `${OWNER.uid}:${OWNER.gid}`, data]);
  const bin = join(cache, 'env/bin');
  const env = { HOME: data, PATH: bin + delimiter + process.env.PATH, ...(OWNER.uid && { USER: 'nobody' }) };
  return { program: join(bin, 'gitea'), args: ['--config', config, 'web'], env, cwd: data, ...OWNER };
}

async function seed({ cache, data }) {
  const port = await freePort();
  const origin = `http://${LOOPBACK}:${port}`;
  const command = await server({ cache, data, port, origin });
  const { program, args, ...options } = command;
  const gitea = (...words) => run(program, [...args.slice(0, -1), ...words], options);
  await gitea('migrate');
  const account = ['--username', ADMIN.username, '--password', ADMIN.password, '--email', 'admin@example.test'];
  await gitea('admin', 'user', 'create', '--admin', '--must-change-password=false', ...account);
  const stop = await startServer(command, port);
  await fill(origin).finally(stop);
}

async function read({ cache, data }) {
  const records = await readSqlite(join(data, 'gitea.db'), RECORDS);
  // A branch's files, as one text of "path:line" lines. git grep fails on a branch with none.
  for (const [key, branch] of Object.entries(records).filter(([key]) => key.startsWith('branch/'))) {
    const gitDir = join(data, 'data/gitea-repositories', branch.owner, `${branch.repository.toLowerCase()}.git`);
    const grep = ['--git-dir', gitDir, 'grep', '-e', '', branch.commit_id];
    const options = { ...OWNER, cwd: data, env: { HOME: data } };
    const lines = await run(join(cache, 'env/bin/git'), grep, options).catch(() => '');
    records[key].files = lines.replaceAll(`${branch.commit_id}:`, '');
  }
  return records;
}

export const { install, start } = lifecycle({
  folder,
  packages: ['gitea=1.25.5'],
  download: (cache, packages) =>
    run('micromamba', ['create', '--quiet', '--yes', '--prefix', join(cache, 'env'), '-c', 'conda-forge', ...packages]),
  seed,
  server,
  login: { path: '/user/login', fields: { user_name: 'maya', password: PEOPLE.maya.password } },
  read,
});
