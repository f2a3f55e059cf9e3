// Uses the browser with no model, as an MCP client does.
import { createErrand } from 'errand-agent';

const errand = createErrand();
try {
  const page = await errand.open({ url: new URL('../demo/bookings.html', import.meta.url).href });
  await page.act('type(control("textbox", "Name"), "Maya Lind")\nclick(control("checkbox", "Helmet"))');
  console.log((await page.observe()).text);
  console.log((await page.act('click(control("button", "Reserve"))')).text);
} finally {
  await errand.close();
}
