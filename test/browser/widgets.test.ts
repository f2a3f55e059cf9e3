import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pickerValue } from '../../src/surfaces/browser/actions/picker-value.ts';
import { ANY, said } from '../support/prompts.ts';
import { screenOf, startRig } from './rig.ts';

const { act, show } = await startRig();

const CALENDAR = `<label>Arrival <input id=field readonly onclick="draw()"></label><p>Offers for June 2020</p><div id=pop></div>
  <script>let month = new Date(2031, 0, 1);
  const turn = (by) => { month = new Date(month.getFullYear(), month.getMonth() + by, 1); draw() };
  const pick = (day) => { field.value = new Date(month.getFullYear(), month.getMonth(), day).toLocaleDateString('sv'); pop.innerHTML = '' };
  function draw() {
    const days = Array.from({ length: 38 }, (_, n) => n - 3).map((day) =>
      '<button onclick="pick(' + day + ')">' + new Date(month.getFullYear(), month.getMonth(), day).getDate() + '</button>');
    pop.innerHTML = '<button onclick="turn(-1)">‹</button> ' + month.toLocaleDateString('en', { month: 'long', year: 'numeric' }) +
      (month.getMonth() === 3 ? '' : ' <button onclick="turn(1)">›</button>') + '<p>' + days.join('');
  }</script>`;

test('a read-only date field is set through its calendar', async () => {
  await show(CALENDAR);
  expect(screenOf(await act('type(@{Arrival}, "29 March 2031")'))).toContain('"Arrival" = "2031-03-29"');
  expect(screenOf(await act('type(@{Arrival}, "2030-12-02")'))).toContain('"Arrival" = "2030-12-02"');
  expect(await act('type(@{Arrival}, "2031-06-01")')).toMatch(
    said('errors/browser/no-such-day', { id: ANY, date: '2031-06-01' }),
  );
  expect(await act('type(@{Arrival}, "3/2/2031")')).toMatch(/YYYY-MM-DD[\s\S]*"Arrival" = "20(?!31-03-02)/);
  expect(await act('type(@{Arrival}, "soon")')).toMatch(
    said('errors/browser/not-editable', { id: ANY, kind: 'readonly' }),
  );
});

test('native pickers take dates and times as people write them, but never a guess', async () => {
  await show('<label>Day <input type=date></label><label>Hour <input type=time></label>');
  expect(screenOf(await act('type(@{Day}, "March 9, 2031")\ntype(@{Hour}, "12:05 AM")'))).toMatch(
    /"2031-03-09".*"00:05"/s,
  );
  expect(await act('type(@{Day}, "3/4/2031")')).toContain('YYYY-MM-DD');
  const dates = fc.date({ min: new Date(1900, 0), max: new Date(2100, 0), noInvalidDate: true });
  const property = fc.property(
    dates,
    fc.constantFrom('en-US', 'en-GB'),
    fc.constantFrom('medium', 'long'),
    (date, locale, dateStyle) => {
      expect(pickerValue(date.toLocaleDateString(locale, { dateStyle }), 'date')).toBe(date.toLocaleDateString('sv'));
      const time = date.toLocaleTimeString(locale, { timeStyle: 'short' }).replace(/\s/, ' ');
      expect(pickerValue(time, 'time')).toBe(date.toLocaleTimeString('sv', { timeStyle: 'short' }));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a slider with no role is set by the number beside it', async () => {
  const screen =
    await show(`<div><div><span class="slider-handle ui-corner-all" tabindex=0 style="display: block; width: 20px; height: 20px; background: grey"
    onkeydown="level.textContent -= event.key === 'ArrowUp' ? -1 : 1"></span></div><div id=level>3</div></div>`);
  expect(screen).toContain('slider "" = "3"');
  expect(screenOf(await act('type(control("slider", ""), "7")'))).toContain('slider "" = "7"');
});

test('bare shapes and swatches are named as they look', async () => {
  const screen =
    await show(`<svg><polygon points="0,40 20,0 40,40" fill="#d02020" onclick="0" /><rect x=60 width=30 height=30 fill=navy onclick="0" /></svg>
    <div style="width: 30px; height: 30px; background: #fd0" onclick="0"></div>`);
  expect(screen).toMatch(/"red triangle".*"blue square".*"yellow"/s);
});

test('a tab is clicked on the link that draws it', async () => {
  await show(
    `<ul><li role=tab style="width: 300px"><a href="#" role=presentation style="display: block; width: 200px" onclick="document.title = 'opened'">Prices</a></ul>`,
  );
  expect(await act('click(@{Prices})')).toContain('opened');
});

test('a long text scrolls to its bottom in one call', async () => {
  const screen =
    await show(`<label>Terms <textarea disabled onscroll="agree.disabled = this.scrollHeight - this.scrollTop > 60">${'line\n'.repeat(80)}</textarea></label>
    <button id=agree disabled>Agree</button>`);
  expect(screen).toContain('scrollable');
  expect(screenOf(await act('scroll("bottom", @{Terms})'))).toMatch(/"Agree"$/);
});

test('select opens a list that the page draws, searches it, and takes only the exact option', async () => {
  const label = 'Customer, as written in the contract that was signed with them, and not as the courier knows them';
  const page = `<div role=combobox tabindex=0 id=box aria-label="${label}" onclick="list.hidden = false; q.focus()">None</div>
    <div id=list hidden><input id=q aria-label=Search><div id=found></div></div><script>
    q.oninput = () => (found.innerHTML = ['Ann Lee', 'Ann Leeson'].filter((name) => name.includes(q.value))
      .map((name) => '<div role=option>' + name + '</div>').join(''));
    found.onclick = ({ target }) => { box.textContent = target.textContent; list.hidden = true }</script>`;
  await show(page);
  // The effect, on the first line, has the value in spite of the long name.
  expect(await act(`select(@{${label}}, "Ann Lee")`)).toMatch(/^.*…" = "Ann Lee"/);
  await show(page);
  expect(await act(`select(@{${label}}, "Ann")`)).toMatch(/Nothing was chosen.*"Ann Lee" "Ann Leeson".*= "None"/s);
});
