import type { Usage } from '../../../src/core/model.ts';
import { duration, figure, price } from '../../shared/format.ts';

const printUsage = ({ inputTokens, cachedTokens, outputTokens, cost }: Usage): string =>
  `${figure(inputTokens)} tokens in${cachedTokens ? ` (${figure(cachedTokens)} cached)` : ''}, ${figure(outputTokens)} out${cost ? `, ${price(cost)}` : ''}`;

export const Reply = ({ title, reply }: { title: string; reply?: { text: string; usage: Usage; ms: number } }) => (
  <div class="message">
    <p class="caption">{title}</p>
    <pre>{reply?.text ?? 'No reply came.'}</pre>
    {reply && <small>{`${printUsage(reply.usage)}, ${duration(reply.ms)}`}</small>}
  </div>
);
