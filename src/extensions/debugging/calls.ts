import { z } from 'zod';
import { clientCall } from '../common/client-call.ts';

const side = z.number().int().min(100).max(9999);
const narrowed = z.object({ text: z.string().optional() });

export const CALLS = {
  screenshot: clientCall('screenshot', z.object({})),
  console: clientCall('console', narrowed),
  requests: clientCall('requests', narrowed),
  request: clientCall('request', z.object({ number: z.number().int(), part: z.number().int().min(1).optional() })),
  resize: clientCall('resize', z.object({ width: side, height: side })),
  savePdf: clientCall('save_pdf', z.object({ name: z.string().trim().min(1).max(200).optional() })),
  evaluate: clientCall('evaluate', z.object({ js: z.string().trim().min(1) })),
};
