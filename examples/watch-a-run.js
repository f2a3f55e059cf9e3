// Follows a run's events, then checks the page itself. Leave `model` out to use the embedded one.
import { createErrand, scriptedModel } from 'errand-agent';

const model = scriptedModel([
  `<action>
    type(control("textbox", "Name"), "Maya Lind")
    select(control("combobox", "Bike"), "Tandem")
    click(control("button", "Reserve"))
  </action>`,
  '<action>done("Reserved.")</action>',
]);

const errand = createErrand({ model });
try {
  const page = await errand.open({ url: new URL('../demo/bookings.html', import.meta.url).href });
  const run = page.start('Reserve a Tandem bike for Maya Lind.');
  for await (const event of run) if (event.type === 'called') console.log(event.call, '->', event.text);
  const { status, answer } = await run.result;
  console.log(`${status}: ${answer}`);
  console.log(JSON.stringify(await page.evaluate('window.reservations')));
} finally {
  await errand.close();
}
