import { CASES } from '../cases/serve-cases.ts';
import { testReplays } from './replay-cases.ts';

await testReplays(CASES);
