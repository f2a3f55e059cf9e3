// Fails if a folder imports from its own floor or one above it. docs/architecture.md describes the floors.
import { readdirSync } from 'node:fs';
import { cruise } from 'dependency-cruiser';

const FLOORS = [
  ['core'],
  [
    'prompts',
    'models',
    'surfaces/browser',
    'surfaces/android',
    'surfaces/desktop',
    'sandbox',
    'runs',
    'retrieval',
    'telemetry',
  ],
  ['agent'],
  ['extensions'],
  ['runtime'],
  ['scripts'],
  ['errand.ts'],
  ['eval', 'batch'],
  ['index.ts', 'mcp', 'server'],
  ['cli'],
];

function placeOf(file) {
  for (const [floor, parts] of FLOORS.entries()) {
    const part = parts.find((name) =>
      `${file.replace(/^src\/util/, 'src/core').replace(/^src\/config/, 'src/extensions')}/`.startsWith(`src/${name}/`),
    );
    if (part) return { floor, part };
  }
  return undefined;
}

/** The UI runs in a browser, so it takes only types from the rest. Its apps share only ui/shared. */
function uiFaults(source, dependencies) {
  const allowed = ({ resolved, dependencyTypes }) =>
    resolved.startsWith('src/')
      ? dependencyTypes.includes('type-only')
      : ['shared', source.split('/')[1]].includes(resolved.split('/')[1]);
  return dependencies.flatMap((one) => (allowed(one) ? [] : `${source} may not import ${one.resolved}`));
}

const { output } = await cruise(['src', 'ui'], { tsPreCompilationDeps: true, includeOnly: '^(src|ui)/' });
const faults = output.modules.flatMap(({ source, dependencies }) => {
  if (source.startsWith('ui/')) return uiFaults(source, dependencies);
  const from = placeOf(source);
  if (!from) return [`${source} is on no floor`];
  return dependencies.flatMap(({ resolved }) => {
    const to = placeOf(resolved);
    return !to || (to.part !== from.part && to.floor >= from.floor) ? [`${source} may not import ${resolved}`] : [];
  });
});

// With a compiler that it does not know, the tool reads nothing and so finds nothing.
const sources = ['src', 'ui']
  .flatMap((folder) => readdirSync(folder, { recursive: true }))
  .filter((file) => /\.tsx?$/.test(file)).length;
if (output.modules.length < sources) faults.push(`only ${output.modules.length} of ${sources} modules were read`);
console.log(faults.join('\n') || `${output.modules.length} modules keep to their floors.`);
process.exitCode = faults.length > 0 ? 1 : 0;
