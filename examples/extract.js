// Takes typed data from a page. Leave `model` out to use the embedded one.
import { createErrand, scriptedModel } from 'errand-agent';
import { z } from 'zod';

const errand = createErrand({ model: scriptedModel(['{"shop": "Harbour Bikes", "phone": "555 0100"}']) });
try {
  const url = new URL('demo/bookings.html', import.meta.resolve('errand-agent/package.json')).href;
  const page = await errand.open({ url });
  const shop = z.object({ shop: z.string(), phone: z.string().optional() });
  const { data, unverified } = await page.extract("The shop's name and phone number", shop);
  // The page has no phone number, so the model's is marked.
  console.log(data.shop, 'Not on the page:', unverified.join(', '));
} finally {
  await errand.close();
}
