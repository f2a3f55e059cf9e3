import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';

/** What stands in the fixture for its own folder, and for the folder that Errand was installed in. */
export const PLACEHOLDERS = { fixture: '/FIXTURE', install: '/INSTALL' };

/** Rewrites the absolute paths in a fixture at `folder`, as if it had been made at `to` and not at `from`. */
export function movePaths(folder, from, to) {
  for (const name of readdirSync(folder, { recursive: true })) {
    const path = join(folder, name);
    if (!statSync(path).isFile() || /\.db(-wal|-shm)?$/.test(name)) continue;
    const text = readFileSync(path, 'utf8');
    writeFileSync(path, text.replaceAll(from.fixture, to.fixture).replaceAll(from.install, to.install));
  }

  const knowledge = new Database(join(folder, 'home/knowledge/default.db'));
  for (const [table, column] of Object.entries({ files: 'path', roots: 'path', entries: 'owner' })) {
    knowledge.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?)`).run(from.fixture, to.fixture);
  }
  knowledge.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  knowledge.close();

  // A record of trust is named by the hash of its project's path.
  const record = ({ fixture }) =>
    join(folder, 'home/trust', `${createHash('sha256').update(`${fixture}/project`).digest('hex')}.json`);
  renameSync(record(from), record(to));
}
