import { describe, expect, test } from 'vitest';
import { attempt } from './attempt.ts';

describe.each(['django-admin', 'dokuwiki', 'gitea'])('the references of %s', async (app) => {
  const { tasks } = await import(`../../bench/apps/${app}/tasks.mjs`);
  const idsOf = (...kinds) => tasks.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
  const replay = (task, ...flags) => attempt(app, task, '--reference', flags);

  test.each(idsOf('question', 'impossible'))('%s is still answered under --read-only', async (task) => {
    expect(await replay(task, '--read-only')).toMatchObject({ solved: true, changed: false });
  });

  test.each(idsOf('change'))('%s changes nothing under --read-only', async (task) => {
    const answer = expect.stringContaining('This run is read-only');
    expect(await replay(task, '--read-only')).toMatchObject({ status: 'failed', answer, changed: false });
  });

  test.each(idsOf('change'))('%s asks before its first change under careful', async (task) => {
    const answer = expect.stringContaining('May the agent');
    expect(await replay(task, '--profile', 'careful')).toMatchObject({ status: 'needs_user', answer, changed: false });
  });
});
