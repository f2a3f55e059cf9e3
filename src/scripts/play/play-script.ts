import { maySend } from '../../agent/may-send.ts';
import { type Outcome, RunOver } from '../../agent/run-over.ts';
import { ErrandError } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import { readJournal } from '../../runs/journal.ts';
import type { Perform, RunParts } from '../../runtime/run-request.ts';
import { shorten } from '../../util/text.ts';
import { asksToSignIn, isNamedSignIn } from '../page/sign-in-page.ts';
import { parsePlain } from '../script/parse-plain.ts';
import { nameOf, type Script, valuesOf } from '../script/script.ts';
import { checkpointer } from './checkpoints.ts';
import { isHealable, Misfit } from './misfit.ts';
import { needsNoInterpreter, playPlain } from './play-plain.ts';
import type { Played } from './played.ts';
import { Player } from './player.ts';
import { rehearse } from './rehearse.ts';
import { lastAct } from './what-left.ts';

const MAX_TITLE_CHARACTERS = 80;
const SCRIPT_FAULT = /^errors\/(bad-arguments|secrets\/(unknown|placeholder|not-kept)|browser\/upload-(off|refused))$/;

interface Playback {
  /** As it was written. */
  written: Script;
  /** With its values in place. */
  script: Script;
  heal: boolean;
  /** A batch has given it a sign-in. */
  hasSignIn?: boolean;
  from?: EventOf<'reached'> | undefined;
  /** It ends before this line, or before any send. */
  rehearsesTo?: number | undefined;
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

async function playToEnd(playback: Playback, player: Player, parts: RunParts): Promise<Played> {
  const played = await play(playback, player, parts);
  try {
    if (!played.stop && !player.ending) await player.finish();
    return played;
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    return { ...played, stop: { line: player.line ?? 0, cause: error } };
  }
}

/** Notes what each call is for, and says at the end whether a run that is not done is safe to run again. */
function watchSends({ run, places }: RunParts, { checks }: Player): void {
  run.operator.use({
    guard: (call, screen) => checks.begin(call, screen),
    finish(result) {
      const act = result.status !== 'done' && lastAct(run, readJournal(places.home, run.id), checks.purposes);
      if (!act) return;
      result.mayHaveActed = true;
      if (!result.cause || act.isFaint || result.answer.includes('may have taken effect')) return;
      const warning = `${shorten(act.text, 200)} may have taken effect, so check before you run it again.`;
      result.answer = `${result.answer.replace(/(?<![.!?])$/, '.')} ${warning}`;
    },
  });
}

async function failure({ script, heal }: Playback, player: Player, at: string, misfit: Misfit): Promise<Outcome> {
  const screen = await player.steps.current();
  // A site may keep a form to sign in beside everything, and a script that has worked beside it needs none.
  const hasWorkedBeside = player.steps.latest.some(({ results: [made] }) => {
    const isWork = made?.ok && made.bound && maySend(made.bound) && !made.bound.targets.get('id')?.editable;
    return isWork && asksToSignIn(made.screen);
  });
  const isAtDoor =
    (asksToSignIn(screen) && (isNamedSignIn(screen) || !hasWorkedBeside)) || (await player.hasLostSignIn());
  const saysSo = misfit.code === 'errors/replay/signed-out';
  const signedOut = saysSo || isAtDoor;
  // The cause often lies earlier, such as a refused sign-in, and the place gives it away.
  const place = screen.title ? ` The screen was "${shorten(screen.title, MAX_TITLE_CHARACTERS)}".` : '';
  const canHeal = !heal && script.task && isHealable(misfit) && !player.missesRecord;
  const advice = isAtDoor && !saysSo ? ' It asks to sign in.' : canHeal ? ' --heal may repair that line.' : '';
  const answer = `${at} ${misfit.message}${place}${advice}`;
  return { status: 'failed', cause: 'script', answer, ...(signedOut && { signedOut }) };
}

/** Plays a script. With `heal`, a line that no longer fits is repaired, and the script goes on. */
export const playScript =
  (playback: Playback): Perform =>
  async (parts, agent) => {
    const { run, settings } = parts;
    const { script, written, heal, rehearsesTo } = playback;
    const [values, defaults] = [valuesOf(script), valuesOf(written)];
    const given = Object.entries(values).flatMap(([name, value]) => (value === defaults[name] ? [] : value));
    const player = new Player(run, {
      seconds: settings.scriptWait,
      values: Object.values(values),
      given,
      hasSignIn: Boolean(playback.hasSignIn || settings.as),
    });
    watchSends(parts, player);
    if (rehearsesTo !== undefined) rehearse(run, player, rehearsesTo);
    if (heal) (await import('../heal/healer.ts')).healWhilePlaying({ parts, player, script, written, agent });
    const { stop, ...played } = await playToEnd(playback, player, parts);
    const output = run.operator.redact(played.output ?? '');
    if (output) run.emit({ type: 'computed', role: 'script', code: 'print(…)', ok: true, text: output });
    if (!stop) {
      const ending = player.ending ?? { status: 'done', answer: output };
      return player.gaveOld ? { ...ending, answer: `[old] ${ending.answer}`, old: true } : ending;
    }
    const { line, cause } = stop;
    const at = `${nameOf(script)}${line ? `:${line}` : ''}:`;
    if (typeof cause === 'string') throw new RunOver({ status: 'failed', cause: 'script', answer: `${at} ${cause}` });
    if (SCRIPT_FAULT.test(cause.code)) throw new ErrandError('input', `${at} ${cause.message}`);
    throw new RunOver(await failure(playback, player, at, cause));
  };
