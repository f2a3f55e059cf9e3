import { adviceEvent, type RunContext } from '../../agent/run-context.ts';
import { RunOver } from '../../agent/run-over.ts';
import { userText } from '../../agent/step-request.ts';
import { ErrandError } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import { message } from '../../core/message.ts';
import type { Perform, RunParts } from '../../runtime/run-request.ts';
import { shorten } from '../../util/text.ts';
import { parsePlain } from '../script/parse-plain.ts';
import { nameOf, type Script, valuesOf } from '../script/script.ts';
import { checkpointer } from './checkpoints.ts';
import { needsNoInterpreter, playPlain } from './play-plain.ts';
import type { Played } from './played.ts';
import { Player } from './player.ts';

const MAX_REST_CHARACTERS = 1500;
const MAX_TITLE_CHARACTERS = 80;
const SCRIPT_FAULT = /^errors\/(bad-arguments|secrets\/(unknown|placeholder|not-kept)|browser\/upload-(off|refused))$/;
/** A rule or the user said no, which is not for an agent to get round. */
const REFUSED = /declined$|-blocked$|not-allowed$|wrong-place$/;

interface Playback {
  /** With its values in place. */
  script: Script;
  heal: boolean;
  from?: EventOf<'reached'> | undefined;
}

async function play({ script, from }: Playback, player: Player, { run, places, settings }: RunParts): Promise<Played> {
  const statements = parsePlain(script.source);
  const functions = player.actions.map(({ name }) => name);
  if (statements && needsNoInterpreter(statements, functions)) {
    const ahead = statements.filter(({ line }) => line >= (from?.line ?? 0));
    player.gaveOld = from?.old ?? false;
    return playPlain(ahead, player, from?.variables ?? {}, checkpointer(run, player));
  }
  const { playPython } = await import('./play-python.ts');
  return playPython(script, player, { cache: places.cache, seconds: settings.pythonTime });
}

/** Gives the agent the script's steps as its own, and tells it where they stopped. */
function handOver(
  script: Script,
  misfit: Omit<EventOf<'misfit'>, 'type' | 'at' | 'step'>,
  player: Player,
  run: RunContext,
) {
  const { history, operator } = run;
  const { line, call, reason, variables } = misfit;
  const rest = variables
    ? script.source
        .split('\n')
        .slice(line)
        .filter((one) => !/^\s*(#|$|done\(|fail\()/.test(one))
    : [];
  const known = Object.entries(variables ?? valuesOf(script)).map(([name, value]) => ({ name, value: String(value) }));
  const vars = { call, values: known, rest: shorten(rest.join('\n'), MAX_REST_CHARACTERS) };
  const advice = message('replay/take-over', { ...operator.admit(vars), reason });
  run.emit({ type: 'misfit', ...operator.redact(misfit) });
  run.emit(adviceEvent(run, advice));
  history.folded = player.steps.leftOut;
  for (const step of player.steps.latest) history.add({ ...step, action: userText(step.action) });
  history.add({ number: run.meter.steps, thought: '', action: '', results: [], advice: [advice] });
  operator.forget();
}

/** Plays a script. With `heal`, the agent does the rest from the call that no longer fits. */
export const playScript =
  (playback: Playback): Perform =>
  async (parts, agent) => {
    const { run, settings } = parts;
    const { script, heal } = playback;
    const player = new Player(run, settings.scriptWait);
    const { stop, ...played } = await play(playback, player, parts);
    const output = run.operator.redact(played.output ?? '');
    if (output) run.emit({ type: 'computed', role: 'script', code: 'print(…)', ok: true, text: output });
    if (!stop) {
      const ending = player.ending ?? { status: 'done', answer: output };
      return player.gaveOld ? { ...ending, answer: `[old] ${ending.answer}`, old: true } : ending;
    }
    const { line, cause, variables } = stop;
    const at = `${nameOf(script)}${line ? `:${line}` : ''}:`;
    if (typeof cause === 'string') throw new RunOver({ status: 'failed', cause: 'script', answer: `${at} ${cause}` });
    const { call, code, message: reason } = cause;
    if (SCRIPT_FAULT.test(code)) throw new ErrandError('input', `${at} ${reason}`);
    const canHeal = !REFUSED.test(code);
    if (!heal || !canHeal) {
      const advice = canHeal && script.task ? ' With --heal, the agent takes over there.' : '';
      // The cause often lies earlier, such as a refused sign-in, and the place gives it away.
      const { title } = await player.steps.current();
      const place = title ? ` The screen was "${shorten(title, MAX_TITLE_CHARACTERS)}".` : '';
      throw new RunOver({ status: 'failed', cause: 'script', answer: `${at} ${reason}${place}${advice}` });
    }
    handOver(script, { line, call, reason, variables }, player, run);
    const ending = await agent();
    return player.gaveOld ? { ...ending, old: true } : ending;
  };
