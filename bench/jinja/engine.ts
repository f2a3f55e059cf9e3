export { Prompts } from '../../src/prompts/prompts.ts';
export { readVariables } from '../../src/prompts/read-variables.ts';
export { renderFile } from '../../src/prompts/render-file.ts';
