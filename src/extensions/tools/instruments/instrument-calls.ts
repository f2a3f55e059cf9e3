import { join, sep } from 'node:path';
import { isTrusted } from '../../../config/trust.ts';
import { type Action, defineAction } from '../../../core/action.ts';
import { printCall } from '../../../core/call.ts';
import { ActionError, errorText } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { readText } from '../../../util/files.ts';
import { packagePath } from '../../../util/package-root.ts';
import { READ_INSTRUMENT, RUN_INSTRUMENT } from '../declarations.ts';
import { shownOutput, type ToolHost } from '../tool-host.ts';
import { findPart } from './find-part.ts';
import { loadInstruments } from './load-instruments.ts';
import { type Instrument, MAX_TEXT_BYTES } from './read-instrument.ts';
import { runScript } from './run-script.ts';

/** A traceback names its cause last. */
const LAST_ERRORS = 1500;

const BUILT_IN = packagePath('instruments');

export const isBuiltIn = ({ folder }: Instrument): boolean => folder.startsWith(BUILT_IN + sep);

export const instrumentsIn = (own: string[], withBuiltIn: boolean, { reporter }: ToolHost): Instrument[] =>
  loadInstruments(withBuiltIn ? [...own, BUILT_IN] : own, reporter);

/** `files` gives what the user has opened to the agent. */
export function runInstrument(host: ToolHost, instruments: Instrument[], files: () => string[]) {
  const { places, env, settings, redact } = host;
  const wasTrusted = instruments.some((one) => !isBuiltIn(one)) && isTrusted(host);
  return defineAction({
    ...RUN_INSTRUMENT,
    effect: 'change',
    offScreen: true,
    async run({ name, args }, { signal }) {
      const { instrument, file = '' } = findPart(instruments, name, 'scripts');
      if (!instrument.readOnly) {
        await host.mayChange(name, printCall({ name: RUN_INSTRUMENT.name, args: [name, args], keywords: {} }), signal);
      }
      const isTheProjects =
        !isBuiltIn(instrument) && !instrument.folder.startsWith(join(places.home, 'instruments', sep));
      if (wasTrusted && isTheProjects && !isTrusted(host)) {
        throw new ActionError(message('errors/tools/untrusted', { name: instrument.name }));
      }
      const context = { cwd: places.cwd, env, files: files(), seconds: settings.toolTime, signal };
      const { status, output, errors } = await runScript(instrument, file, args.map(String), context);
      if (status === 0)
        return { says: [shownOutput(host, output || errors)], changed: !instrument.readOnly, value: output };
      const said = redact([output, errors].filter(Boolean).join('\n')).slice(-LAST_ERRORS);
      throw new ActionError(message('errors/tools/script-failed', { name, status: String(status), said }));
    },
  });
}

export const readInstrument = (host: ToolHost, instruments: Instrument[]): Action =>
  defineAction({
    ...READ_INSTRUMENT,
    effect: 'read',
    async run({ name }) {
      const { instrument, file } = findPart(instruments, name, 'documents');
      try {
        const text = file ? readText(join(instrument.folder, file), MAX_TEXT_BYTES) : instrument.instructions;
        return { says: [shownOutput(host, text || instrument.description)], value: text };
      } catch (error) {
        throw new ActionError(message('errors/custom/failed', { name, reason: errorText(error) }));
      }
    },
  });
