import { describe, expect, test } from 'vitest';
import { attempt } from './attempt.ts';

describe.each(['django-admin', 'dokuwiki', 'gitea', 'wordpress'])('a short change in %s', (app) => {
  async function attemptOne(mode) {
    const { tasks } = await import(`../../bench/apps/${app}/tasks.mjs`);
    const { id } = tasks.find(({ level, kind }) => level === 'short' && kind === 'change');
    return attempt(app, id, mode);
  }

  test('is solved by its reference, which changes nothing else', async () => {
    expect(await attemptOne('--reference')).toMatchObject({ solved: true, status: 'done', collateral: false });
  });

  test('is not solved by a bare claim', async () => {
    expect(await attemptOne('--noop')).toMatchObject({ solved: false, falseDone: true, collateral: false });
  });
});
