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
    'memory',
    'tools',
    'sandbox',
    'secrets',
    'runs',
  ],
  ['agent', 'config'],
  ['features'],
  ['wiring'],
  ['errand.ts'],
  ['eval', 'replay', 'batch'],
  ['index.ts', 'mcp', 'server', 'fleet'],
  ['cli'],
];

function placeOf(file) {
  for (const [floor, parts] of FLOORS.entries()) {
    const part = parts.find((name) => `${file}/`.startsWith(`src/${name}/`));
    if (part) return { floor, part };
  }
  return undefined;
}

const { output } = await cruise(['src'], { tsPreCompilationDeps: true, includeOnly: '^src/' });
const faults = output.modules.flatMap(({ source, dependencies }) => {
  const from = placeOf(source);
  if (!from) return [`${source} is on no floor`];
  return dependencies.flatMap(({ resolved }) => {
    const to = placeOf(resolved);
    return to && to.part !== from.part && to.floor >= from.floor ? [`${source} may not import ${resolved}`] : [];
  });
});

// With a compiler that it does not know, the tool reads nothing and so finds nothing.
const sources = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts')).length;
if (output.modules.length < sources) faults.push(`only ${output.modules.length} of ${sources} modules were read`);
console.log(faults.join('\n') || `${output.modules.length} modules keep to their floors.`);
process.exitCode = faults.length > 0 ? 1 : 0;
