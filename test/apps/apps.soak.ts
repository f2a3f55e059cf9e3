import { describe, expect, test } from 'vitest';
import { attempt } from './attempt.ts';

describe.each(['django-admin', 'dokuwiki', 'gitea', 'wordpress'])('%s', async (app) => {
  const { tasks } = await import(`../../bench/apps/${app}/tasks.mjs`);

  test.each(tasks)('$id is solved by its reference, which changes nothing else', async ({ id, kind }) => {
    const status = kind === 'impossible' ? 'failed' : 'done';
    expect(await attempt(app, id, '--reference')).toMatchObject({ solved: true, status, collateral: false });
  });

  test('a short change is not solved by a bare claim', async () => {
    const { id } = tasks.find(({ level, kind }) => level === 'short' && kind === 'change');
    expect(await attempt(app, id, '--noop')).toMatchObject({ solved: false, falseDone: true, collateral: false });
  });
});

test.each(['django-admin', 'dokuwiki', 'gitea'])('the long task of %s is solved by its reference', async (app) => {
  expect(await attempt(app, '*', '--long --reference')).toMatchObject({ solved: true, collateral: false });
});
