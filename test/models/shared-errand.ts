import { createErrand } from 'errand-agent';
import { afterAll } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

/** One browser for a test file. `attempt` runs a task on a small form, and tells all that the user would learn. */
export async function sharedErrand(own = {}) {
  const site = await serveSite({ '/': '<label>Name <input></label> <button>Send</button>' });
  const notices = [];
  const progress = [];
  const reporter = { notice: (text) => notices.push(text), progress: (...report) => progress.push(report) };
  const errand = createErrand({ home: tempDir(), cwd: tempDir(), url: site.origin, reporter, threads: 1, ...own });
  afterAll(() => Promise.all([errand.close(), site.close()]));

  async function attempt(options, task = 'Send the form.') {
    const events = [];
    const result = await errand
      .run(task, { onEvent: (event) => events.push(event), ...options })
      .catch((error) => ({ error: error.kind, answer: error.message }));
    return { ...result, events, replies: events.filter(({ type }) => type === 'replied') };
  }
  return { attempt, notices, progress, url: site.origin };
}
