import { z } from 'zod';
import { MalformedRoleReply, roleBinder } from '../bind-role.ts';
import { subgoalViews } from '../consult.ts';
import type { Graph } from '../plan.ts';
import type { RunContext } from '../run-context.ts';
import { userText } from '../step-request.ts';

const anyId = z.int().min(0).max(999_999);
const link = z.object({ id: anyId, after: z.array(anyId).max(40) });
const graphRole = { name: 'graph', reply: z.object({ subgoals: z.array(link).max(40) }) };

/** The links as a graph, if they name each of `ids` once and nothing else, and some order meets them all. */
export function soundGraph(links: z.output<typeof link>[], ids: number[]): Graph | undefined {
  const graph = new Map(links.map(({ id, after }) => [id, [...new Set(after)]]));
  if (links.length !== ids.length) return undefined;
  const met = new Set<number>();
  while (met.size < ids.length) {
    const next = ids.find((id) => !met.has(id) && graph.get(id)?.every((other) => met.has(other)));
    if (next === undefined) return undefined;
    met.add(next);
  }
  return graph;
}

/** Asks what depends on what. Without a sound answer, the plan keeps its order. */
export async function linkPlan(run: RunContext): Promise<void> {
  const { pending } = run.plan;
  if (pending.length < 2) return;
  try {
    const { subgoals } = await roleBinder(run)(graphRole)({
      task: userText(run.task),
      subgoals: subgoalViews(pending),
    });
    const ids = pending.map(({ id }) => id);
    const graph = soundGraph(subgoals, ids);
    if (graph) run.plan.link(graph);
  } catch (error) {
    if (!(error instanceof MalformedRoleReply)) throw error;
  }
}
