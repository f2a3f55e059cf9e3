import { CASES } from '../cases/serve-cases.ts';
import { testReplays } from './replay-cases.ts';

// Those whose calls are exported in a way of their own. The soak has all.
const SAMPLE = ['native-select', 'native-dialogs', 'hidden-file-input', 'styled-checkbox', 'drag-and-drop'];

await testReplays(CASES.filter(({ id }) => SAMPLE.includes(id)));
