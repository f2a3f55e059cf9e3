import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../core/errors.ts';
import { readText, writeAtomically } from '../util/files.ts';
import { appendJsonLine, parseJsonLines, readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { didYouMean } from '../util/nearest.ts';
import { isFolder, isInside } from '../util/paths.ts';

const VERSION = 1;

/** Prompts, and the file that makes their folder a saved variant. */
const KEPT_FILE = /\.(md|txt|jinja2)$|^variant\.json$/i;

const arm = z.object({
  name: z.string(),
  weight: z.number().positive(),
  settings: z.record(z.string(), z.unknown()),
  /** Copies of its prompt folders, which stand in for them until it is stopped. */
  copies: z.array(z.string()).optional(),
});

const experimentSchema = z.object({
  name: z.string(),
  /** An ISO 8601 time, as is `stopped`. */
  created: z.string(),
  /** The first is the control. */
  variants: z.tuple([arm], arm),
  stopped: z.string().optional(),
  /** The variant that every run gets once it is stopped. */
  kept: z.string().optional(),
});

export type Experiment = z.output<typeof experimentSchema>;

type Arm = z.output<typeof arm>;

export interface Enrolment {
  run: string;
  subject: string;
  variant: string;
  /** Absent in an older record. */
  promptVersion?: string;
}

const definitionPath = (home: string, name: string): string => join(home, 'experiments', name, 'experiment.json');

const enrolmentsPath = (home: string, name: string): string => join(home, 'experiments', name, 'runs.jsonl');

export function experimentNames(home: string): string[] {
  const folder = join(home, 'experiments');
  return existsSync(folder) ? readdirSync(folder).filter((name) => existsSync(definitionPath(home, name))) : [];
}

export function readExperiment(home: string, name: string): Experiment {
  const names = experimentNames(home);
  if (!names.includes(name)) {
    const advice = didYouMean(name, names) || ' "errand experiments create" makes one.';
    throw new ErrandError('input', `There is no experiment "${name}".${advice}`);
  }
  const path = definitionPath(home, name);
  const [stored] = parseJsonLines<{ version?: number }>(readText(path).replaceAll('\n', ''));
  refuseNewerFormat(path, stored?.version, VERSION);
  const parsed = experimentSchema.safeParse(stored);
  if (!parsed.success) throw new ErrandError('input', `${path} is damaged. Mend it, or remove its folder.`);
  return parsed.data;
}

export const saveExperiment = (home: string, experiment: Experiment): void =>
  writeAtomically(definitionPath(home, experiment.name), JSON.stringify({ version: VERSION, ...experiment }, null, 2));

/** The variants with copies of their prompt folders, so that an edit cannot change what is being measured. */
export function withCopies(home: string, { name, variants: [first, ...others], ...rest }: Experiment): Experiment {
  const root = join(home, 'experiments', name, 'prompts');
  rmSync(root, { recursive: true, force: true });
  const copied = (variant: Arm, index: number): Arm => {
    const { prompts } = variant.settings;
    if (!Array.isArray(prompts)) return variant;
    const copies = prompts.map((folder: string, layer) => {
      const copy = join(root, `${index}-${layer}`, basename(folder));
      const isPrompt = (path: string) =>
        !/^(\.|node_modules$)/.test(basename(path)) &&
        !isInside(root, path) &&
        (isFolder(path) || KEPT_FILE.test(basename(path)));
      cpSync(folder, copy, { recursive: true, dereference: true, filter: (path) => path === folder || isPrompt(path) });
      return copy;
    });
    return { ...variant, copies };
  };
  return { ...rest, name, variants: [copied(first, 0), ...others.map((variant, index) => copied(variant, index + 1))] };
}

/** The same subject always gets the same variant, on any machine; another experiment deals afresh. */
export function assign({ name, variants, stopped, kept }: Experiment, subject: string): Arm {
  if (stopped) return variants.find((variant) => variant.name === kept) ?? variants[0];
  const draw = createHash('sha256').update(`${name}\0${subject}`).digest().readUIntBE(0, 6) / 2 ** 48;
  let left = draw * variants.reduce((total, { weight }) => total + weight, 0);
  for (const variant of variants) {
    left -= variant.weight;
    if (left < 0) return variant;
  }
  return variants[0];
}

export const enrol = (home: string, name: string, enrolment: Enrolment): void =>
  appendJsonLine(enrolmentsPath(home, name), { version: VERSION, ...enrolment });

export function readEnrolments(home: string, name: string): Enrolment[] {
  const path = enrolmentsPath(home, name);
  const rows = readJsonLines<Enrolment & { version: number }>(path);
  for (const { version } of rows) refuseNewerFormat(path, version, VERSION);
  // A run that was resumed is enrolled twice.
  return [...new Map(rows.map((row) => [row.run, row])).values()];
}
