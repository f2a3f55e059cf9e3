import type { CallResult } from '../../agent/call-result.ts';
import type { Extension } from '../../agent/extension.ts';
import { adviceEvent } from '../../agent/run-context.ts';
import { RunOver } from '../../agent/run-over.ts';
import { userText } from '../../agent/step-request.ts';
import type { Ending } from '../../core/action.ts';
import { type Call, ControlReference, type Literal, printLiteral } from '../../core/call.ts';
import { ActionError } from '../../core/errors.ts';
import { lastingReference } from '../../core/lasting-reference.ts';
import { message } from '../../core/message.ts';
import { labelOf } from '../../core/print-screen.ts';
import type { OutgoingRequest } from '../../core/request.ts';
import type { Control, Screen } from '../../core/screen.ts';
import { linesOf } from '../../extensions/common/page/read-values.ts';
import { readJournal } from '../../runs/journal.ts';
import type { RunParts } from '../../runtime/run-request.ts';
import { shorten } from '../../util/text.ts';
import { ScriptWriter } from '../export/script-writer.ts';
import { traceAnswer } from '../export/trace-answer.ts';
import { sightsOf } from '../export/trace-value.ts';
import { writeCalls } from '../export/write-calls.ts';
import { isRequestOfKind } from '../page/address-kind.ts';
import { asksToSignIn } from '../page/sign-in-page.ts';
import { findTargets, referenceWith } from '../play/find-target.ts';
import { isHealable, Misfit } from '../play/misfit.ts';
import type { Player } from '../play/player.ts';
import { isScriptFunction, STATE_SETTERS } from '../play/script-functions.ts';
import { describeSend } from '../play/send-checks.ts';
import { pythonString } from '../script/python-literal.ts';
import { type Script, valuesOf } from '../script/script.ts';
import { renamedControl } from './renamed-control.ts';
import { saveMended } from './save-mended.ts';
import { ScriptLines } from './script-lines.ts';
import { HandBack, type Job, StandIn, type Way } from './stand-in.ts';

const MAX_REPAIRS_OF_A_CALL = 3;
const MAX_REST_CHARACTERS = 300;

interface Healing {
  parts: RunParts;
  player: Player;
  /** With its values in place. */
  script: Script;
  /** As it was written, which is what is mended. */
  written: Script;
  agent(): Promise<Ending>;
}

/** A call that no longer fits. */
interface Break {
  call: Call;
  misfit: Misfit;
  reference: ControlReference | undefined;
  /** Where it stands in the script. Python does not tell, so there these are the lines that could have made it. */
  lines: number[];
  page: Screen;
}

const referencesIn = ({ args, keywords }: Call): ControlReference[] =>
  [...args, ...Object.values(keywords)].filter((value) => value instanceof ControlReference);

function withReferences({ name, args, keywords }: Call, change: (old: ControlReference) => Literal): Call {
  const changed = (value: Literal) => (value instanceof ControlReference ? change(value) : value);
  const named = Object.entries(keywords).map(([key, value]) => [key, changed(value)]);
  return { name, args: args.map(changed), keywords: Object.fromEntries(named) };
}

/** Repairs the line at which a script stops, and lets the script go on. */
class Healer {
  private readonly healing: Healing;
  private readonly lines: ScriptLines;
  /** By line, role and name: what a control has turned out to be called now. */
  private readonly renames = new Map<string, Pick<ControlReference, 'role' | 'name' | 'like'> & { near?: string }>();
  /** While a line is being repaired: whether a request is one that it may send. */
  private maySend: ((request: OutgoingRequest) => boolean) | undefined;

  constructor(healing: Healing) {
    this.healing = healing;
    this.lines = new ScriptLines(healing.written.source);
  }

  get hooks(): Extension {
    const { parts, player, written } = this.healing;
    const isRepairing = () => this.maySend !== undefined;
    const sending = (request: OutgoingRequest) => {
      const purpose = player.checks.purposes.get(parts.run.meter.steps);
      if (request.isBeacon || purpose === 'search' || this.maySend?.(request) !== false) return;
      throw new ActionError(message('errors/replay/held-back', { request: describeSend(request) }));
    };
    return {
      // To hold requests slows a page down, so it is done only for a repair.
      get sending() {
        return isRepairing() ? sending : undefined;
      },
      finish: (result) => {
        const { mended } = this.lines;
        if (mended && result.status === 'done') result.mended = saveMended(mended, written.path, parts);
      },
    };
  }

  async around(call: Call, make: (call: Call) => Promise<unknown>): Promise<unknown> {
    try {
      for (let repairs = 0; ; repairs++) {
        const misfit = await make(await this.asRepaired(call)).then(
          (value) => ({ value }),
          (error) => (error instanceof Misfit ? error : Promise.reject(error)),
        );
        if (!(misfit instanceof Misfit)) return misfit.value;
        const broken = repairs < MAX_REPAIRS_OF_A_CALL && (await this.breakAt(call, misfit));
        if (!broken) throw misfit;
        this.holdSends(broken);
        if (repairs === 0 && this.renameCheaply(broken)) continue;
        const done = await this.askAgent(broken);
        if (done) return done.value;
      }
    } finally {
      this.maySend = undefined;
    }
  }

  private keyOf({ role, name, like }: ControlReference): string {
    return JSON.stringify([this.healing.player.line, role, name, like]);
  }

  private async asRepaired(call: Call): Promise<Call> {
    if (this.renames.size === 0) return call;
    const screen = await this.healing.player.steps.current();
    return withReferences(call, (old) => {
      const renamed = this.renames.get(this.keyOf(old));
      return renamed && findTargets(screen, old).length !== 1 ? referenceWith(old, renamed) : old;
    });
  }

  /** Undefined if the site has not changed, but the record is missing, the sign-in gone, or the script prepared for it. */
  private async breakAt(call: Call, misfit: Misfit): Promise<Break | undefined> {
    const { player } = this.healing;
    const screen = await player.steps.current();
    const [near = call.keywords.near] = call.name === 'text' ? call.args : [];
    const isCheck = isScriptFunction(call.name) && call.name !== 'text' && !Object.hasOwn(STATE_SETTERS, call.name);
    if (!isHealable(misfit) || isCheck || player.missesRecord || (await player.hasLostSignIn())) return undefined;
    if (call.name === 'text' && player.queries.values.includes(String(near))) return undefined;
    const [first] = referencesIn(call);
    const missed = player.miss && printLiteral(player.miss.reference);
    const reference = referencesIn(call).find((one) => printLiteral(player.asShown(one)) === missed) ?? first;
    const signsIn =
      call.name === 'type_secret' ||
      player.steps.latest.some(({ results }) => results[0]?.screen.location === screen.location);
    if (asksToSignIn(screen) && !signsIn && player.steps.latest.length > 0) return undefined;
    const found = reference
      ? this.lines.naming(reference)
      : call.name === 'text'
        ? this.lines.reading(String(near))
        : [];
    const lines = player.line === undefined ? found : [player.line];
    const isTried = (lines.length > 0 ? lines : [undefined]).some((line) => this.lines.isTried(line));
    return isTried ? undefined : { call, misfit, reference, lines, page: player.miss?.on ?? screen };
  }

  /** A line may send what the script says that it sends. One that only fills in or reads may send no form. */
  private holdSends({ call, lines }: Break): void {
    const expected = this.lines.requestOf(lines[0]);
    const [, text = call.keywords.text] = call.args;
    const isQuiet =
      this.lines.checksSends || (/^(text|type|type_secret)$/.test(call.name) && !String(text).endsWith('\n'));
    let hasLeft = false;
    // What follows the expected request is the page's own way of going on.
    const isExpected = (request: OutgoingRequest, kind: string) => (hasLeft ||= isRequestOfKind(request, kind));
    this.maySend = (request) =>
      expected
        ? isExpected(request, expected)
        : !isQuiet || (request.method === 'GET' && request.isForm && this.lines.checksSends);
  }

  private renameCheaply(broken: Break): boolean {
    const { parts, player, written } = this.healing;
    const { reference, page } = broken;
    if (!reference?.name || player.miss?.found.length !== 0) return false;
    // A name that a parameter is a part of is a record's, and a like one is another record's.
    if (player.queries.keyOf(referenceWith(reference, { near: undefined }))) return false;
    const isTaken = (control: Control) => this.lines.naming(control).length > 0;
    const topic = (written.task ?? '').replace(/\{\{.*?\}\}/g, '');
    const control = renamedControl(player.asShown(reference), page, isTaken, topic);
    if (!control || !this.rename(broken, control, page)) return false;
    const renamed = parts.operator.admit({ old: labelOf(reference), now: labelOf(control) });
    parts.run.emit(adviceEvent(parts.run, message('replay/renamed', renamed)));
    return true;
  }

  /** False if no text tells the control from others of its name. */
  private rename({ reference, lines }: Break, control: Control, screen: Screen): boolean {
    const { role, name } = control;
    if (!reference) return false;
    const plain = { role, name, like: undefined };
    const isEnough = findTargets(screen, referenceWith(reference, plain)).length === 1;
    const { near } = lastingReference(screen, control);
    if (!isEnough && (typeof near !== 'string' || reference.near !== undefined)) return false;
    this.renames.set(this.keyOf(reference), isEnough ? plain : { ...plain, near: String(near) });
    const writer = this.writer();
    const beside = isEnough ? '' : `, near=${writer.sought(String(near))}`;
    for (const line of lines)
      this.lines.rename(line, reference, `${pythonString(role)}, ${writer.sought(name)}${beside}`);
    return true;
  }

  private writer(sights: ScriptWriter['material']['sights'] = []): ScriptWriter {
    const { parts, player, script } = this.healing;
    const parameters = valuesOf(script);
    const known = Object.entries(player.variables ?? parameters).map(([name, value]) => ({
      name,
      value: String(value),
      isRead: !Object.hasOwn(parameters, name),
    }));
    return new ScriptWriter({ task: parts.run.task, sights, known, makesParameters: false });
  }

  private jobOf({ call, misfit, reference, lines, page }: Break): Job {
    const { parts, player } = this.healing;
    const action = parts.operator.actions.find(({ name }) => name === call.name);
    const does = call.name === 'text' ? 'read' : action ? action.does : 'set';
    const { text, option, name } = call.keywords;
    const given = does === 'enter-text' || does === 'choose' ? (call.args[1] ?? text ?? option ?? name) : undefined;
    const shown = reference && player.asShown(reference);
    const sends = this.lines.requestOf(lines[0]) !== undefined;
    return {
      call: misfit.call,
      does,
      text: given === undefined ? undefined : String(given),
      reference: shown,
      key: (shown && player.queries.keyOf(shown)) ?? player.queries.on(page),
      values: player.queries.values,
      page,
      sends,
      isOnlyAStep: this.lines.checksSends && lines.length > 0 && !sends,
      wasBlocked: /\/(covered|hidden)$/.test(misfit.code),
      isNamedLater: (control) => {
        const named = this.lines.naming(control);
        return !named.some((line) => lines.includes(line)) && named.some((line) => line > (lines[0] ?? 0));
      },
    };
  }

  /** Gives the agent the script's steps as its own, until it has dealt with the line or has given up. */
  private async handOver({ call, misfit, lines }: Break, standIn: StandIn): Promise<Way | Ending> {
    const { parts, player, agent } = this.healing;
    const { run, operator } = parts;
    const facts = { call: misfit.call, reason: misfit.message };
    const values = Object.entries(valuesOf(this.healing.script)).map(([name, value]) => ({ name, value }));
    const rest = player.line ? shorten(this.lines.after(player.line), MAX_REST_CHARACTERS) : '';
    const advice = message('replay/take-over', operator.admit({ ...facts, values, rest, reads: call.name === 'text' }));
    run.emit({ type: 'misfit', line: lines[0] ?? 0, ...operator.redact(facts) });
    run.emit(adviceEvent(run, advice));
    const known = run.history.steps.at(-1)?.number ?? 0;
    if (known === 0) run.history.folded = player.steps.leftOut;
    for (const step of player.steps.latest.filter(({ number }) => number > known))
      run.history.add({ ...step, action: userText(step.action) });
    run.history.add({ number: run.meter.steps, thought: '', action: '', results: [], advice: [advice] });
    operator.forget();
    const release = this.restrain(standIn);
    try {
      return await agent();
    } catch (error) {
      if (error instanceof HandBack) return error.way;
      // An agent that is stuck has not repaired the line, which remains the fault.
      if (error instanceof RunOver && /^(stuck|max-steps)$/.test(error.outcome.cause ?? '')) throw misfit;
      throw error;
    } finally {
      release();
    }
  }

  /** Puts `standIn` ahead of every guard. Gives the way to lift that, with all else that holds only for an agent. */
  private restrain(standIn: StandIn): () => void {
    const { operator, settings } = this.healing.parts;
    const extensions = [...operator.extensions];
    const offered = operator.actions.map(({ name }) => name);
    operator.extensions.unshift(standIn);
    return () => {
      operator.restrict(
        {},
        settings.without.filter((name) => !offered.includes(name)),
      );
      operator.extensions.splice(0, operator.extensions.length, ...extensions);
    };
  }

  /** Gives what the call is to give, if the agent has done its work. If not, the call is to be made again. */
  private async askAgent(broken: Break): Promise<{ value: unknown } | undefined> {
    const { parts, player } = this.healing;
    const { call, misfit, lines } = broken;
    const journal = () => readJournal(parts.places.home, parts.run.id);
    const from = journal().length;
    const standIn = new StandIn(this.jobOf(broken));
    const way = await this.handOver(broken, standIn);
    const last = standIn.made.at(-1);
    const reason = 'how' in way || way.status === 'done' ? '' : ` The agent could not repair that: ${way.answer}`;
    const unrepaired = new Misfit(misfit.call, misfit.code, misfit.message + reason);
    // The agent's word that all is done counts for nothing: only its calls do, and the script checks those.
    if (
      !('how' in way) &&
      (way.status !== 'done' || (call.name !== 'text' && last?.bound?.action.does !== this.jobOf(broken).does))
    )
      throw unrepaired;
    const events = journal();
    const written = (until = events.length) => {
      const writer = this.writer(sightsOf(events));
      writeCalls(events.slice(0, until), from, writer, { isRepair: true });
      return writer.body;
    };
    const insert = (added: string[]) => {
      for (const line of lines) this.lines.insertBefore(line, added);
    };
    if (call.name === 'text' || ('how' in way && way.how !== 'after')) {
      insert(written());
      player.checks.excuse();
      if (!('how' in way)) return { value: await this.reread(broken, way.answer, unrepaired) };
      if (way.how === 'picked' && !this.rename(broken, way.control, way.screen)) throw unrepaired;
      return undefined;
    }
    const control =
      last?.bound?.action.name === call.name && referencesIn(call).length === 1 && last.bound.targets.get('id');
    if (control && this.rename(broken, control, last.screen))
      insert(written(events.findLastIndex((event) => event.type === 'calling' && event.call === last.call)));
    else for (const line of lines) this.lines.replace(line, written());
    return { value: last && (await this.adopt(call, last)) };
  }

  private async adopt(call: Call, result: CallResult): Promise<string> {
    const { parts, player } = this.healing;
    const told = result.says.map((said) => parts.prompts.render(said)).join('\n');
    if (!result.ok) throw new Misfit(result.call, result.says[0]?.prompt ?? '', told);
    await player.adopt(call, result);
    return told;
  }

  /** The value that the agent names counts only if the page shows it beside a label, where the script then reads it. */
  private async reread({ call, lines }: Break, answer: string, unrepaired: Misfit): Promise<string> {
    const { parts, player } = this.healing;
    const [near = call.keywords.near] = call.args;
    const sights = [{ index: 0, lines: linesOf(await player.steps.current()) }];
    const context = { given: parts.run.task, subject: `${near} ${answer}`, parameters: [] };
    const [trace, other] = traceAnswer(answer, sights, context).traces;
    if (!trace || other) throw unrepaired;
    for (const line of lines) this.lines.reread(line, String(near), this.writer().reading(trace.place));
    return trace.value;
  }
}

/** Makes a player repair the lines that no longer fit, and saves the mended script once the run is done. */
export function healWhilePlaying(healing: Healing): void {
  const healer = new Healer(healing);
  healing.parts.operator.use(healer.hooks);
  healing.player.around = (call, make) => healer.around(call, make);
}
