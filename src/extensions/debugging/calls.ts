import { z } from 'zod';

const side = z.number().int().min(100).max(9999);

export const CALLS = {
  screenshot: { name: 'screenshot', args: z.object({}) },
  console: { name: 'console', args: z.object({ text: z.string().optional() }) },
  requests: { name: 'requests', args: z.object({ text: z.string().optional() }) },
  request: { name: 'request', args: z.object({ number: z.number().int(), part: z.number().int().min(1).optional() }) },
  resize: { name: 'resize', args: z.object({ width: side, height: side }) },
  savePdf: { name: 'save_pdf', args: z.object({ name: z.string().trim().min(1).max(200).optional() }) },
  evaluate: { name: 'evaluate', args: z.object({ js: z.string().trim().min(1) }) },
};
