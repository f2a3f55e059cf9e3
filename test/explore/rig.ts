import { scriptedModel } from 'errand-agent';
import { afterEach, beforeEach, expect } from 'vitest';
import { agentRig, textOf } from '../support/agent.ts';
import { clubSite } from './club-site.ts';

/**
 * `explore(task, replies, options)` runs a task on the club's site, with a model that says `replies` to the explorer.
 * `changes` of its result are the members that differ from the start, each as its id and new record.
 */
export function exploreRig() {
  const club = clubSite();
  const rig = agentRig(club.routes);
  beforeEach(club.reset);
  afterEach(() => expect(rig.site.hits.filter((path) => /logout|watch|token/.test(path))).toEqual([]));

  async function explore(task, replies, { confidence = 1, ...options } = {}) {
    const before = structuredClone(club.members);
    const scripted = scriptedModel([replies].flat());
    const generate = async (request) => ({ ...(await scripted.generate(request)), confidence });
    const model = { ...scripted, generate, constrained: true };
    const result = await rig.run('/', [], { task, model, profile: ['small'], embeddings: 'none', ...options });
    const ids = new Set([...before, ...club.members].map(({ id }) => id));
    const among = (members, id) => members.find((member) => member.id === id);
    const changes = [...ids]
      .filter((id) => JSON.stringify(among(before, id)) !== JSON.stringify(among(club.members, id)))
      .map((id) => [id, among(club.members, id)]);
    const visited = result.events.filter(({ type }) => type === 'visited').map(({ location }) => location);
    return { ...result, changes, visited, prompts: scripted.requests.map(textOf) };
  }
  return { club, rig, explore };
}
