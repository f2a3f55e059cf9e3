// Fails if a folder imports from its own floor or one above it, or if files import each other in a cycle, even for
// types alone. docs/architecture.md describes the floors.
import { readdirSync } from 'node:fs';
import { cruise } from 'dependency-cruiser';

/** From the ground up. A `*` makes each folder or file there a part of its own. */
const FLOORS = [
  ['core', 'util'],
  ['prompts', 'models', 'surfaces/*', 'sandbox', 'runs', 'retrieval', 'config', 'telemetry'],
  ['agent'],
  ['extensions/*'],
  ['runtime'],
  ['scripts', 'errand.ts'],
  ['batch', 'eval'],
  ['cli', 'mcp', 'server', 'testing', 'index.ts'],
];

/** The only imports within a floor, as [from, to]. */
const ON_ONE_FLOOR = [
  ['core', 'util'],
  ['util', 'core'],
  ['surfaces/*', 'surfaces/common'],
  ['extensions/*', 'extensions/common'],
  ['extensions/extensions.ts', 'extensions/*'],
  ['errand.ts', 'scripts'],
  ['cli', 'mcp'],
  ['cli', 'server'],
];

/** The part of src/ that holds a file, if it fits the pattern. */
const partOf = (file, pattern) => new RegExp(`^src/(${pattern.replace('*', '[^/]+')})(/|$)`).exec(file)?.[1];

function placeOf(file) {
  const floor = FLOORS.findIndex((patterns) => patterns.some((pattern) => partOf(file, pattern)));
  return { floor, part: FLOORS[floor]?.map((pattern) => partOf(file, pattern)).find(Boolean) };
}

function mayImport(source, { resolved, dependencyTypes }) {
  // The UI runs in a browser, so it takes only types from the rest. Its apps share only ui/shared.
  if (source.startsWith('ui/')) {
    if (resolved.startsWith('src/')) return dependencyTypes.includes('type-only');
    return ['shared', source.split('/')[1]].includes(resolved.split('/')[1]);
  }
  const [from, to] = [placeOf(source), placeOf(resolved)];
  if (!to.part) return false;
  const isListed = ([importer, imported]) => partOf(source, importer) && partOf(resolved, imported);
  return to.part === from.part || to.floor < from.floor || ON_ONE_FLOOR.some(isListed);
}

function faultsOf({ source, dependencies }) {
  if (source.startsWith('src/') && !placeOf(source).part) return [`${source} is on no floor`];
  return dependencies.flatMap((dependency) => {
    const cycle = dependency.cycle?.map(({ name }) => name).sort();
    return [
      ...(mayImport(source, dependency) ? [] : [`${source} may not import ${dependency.resolved}`]),
      ...(dependency.circular ? [`These import each other in a cycle: ${cycle.join(', ')}`] : []),
    ];
  });
}

const { output } = await cruise(['src', 'ui'], {
  tsPreCompilationDeps: true,
  includeOnly: '^(src|ui)/',
  // Cycles are looked for only if a rule asks about them.
  validate: true,
  ruleSet: { forbidden: [{ name: 'no-cycle', from: {}, to: { circular: true } }] },
});
const faults = [...new Set(output.modules.flatMap(faultsOf))];

// With a compiler that it does not know, the tool reads nothing and so finds nothing.
const sources = ['src', 'ui']
  .flatMap((folder) => readdirSync(folder, { recursive: true }))
  .filter((file) => /\.tsx?$/.test(file)).length;
if (output.modules.length < sources) faults.push(`only ${output.modules.length} of ${sources} modules were read`);
console.log(faults.join('\n') || `${output.modules.length} modules keep to their floors, with no cycle.`);
process.exitCode = faults.length > 0 ? 1 : 0;
