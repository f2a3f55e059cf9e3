const exact = { exact: true };

async function scrollUntil(page, area, name) {
  const box = page.getByLabel(area, exact);
  // Straight from a script, which is quicker than the wheel.
  const onePage = (element) => {
    element.scrollBy(0, element.clientHeight * 0.85);
    return new Promise(requestAnimationFrame);
  };
  while (!(await page.getByText(name, exact).count())) await box.evaluate(onePage);
  // A click would scroll by itself, and then land on a row that has been reused.
  await page.getByText(name, exact).scrollIntoViewIfNeeded();
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** A step of a case, as one would write it for Playwright. */
const USUAL = {
  click: (page, { target }) => page.getByText(target, exact).click(),
  hover: (page, { target }) => page.getByText(target, exact).hover(),
  select: (page, { target, text }) => page.getByLabel(target, exact).selectOption({ label: text }),
  press: (page, { text }) => page.keyboard.press(text),
  scroll: (page, { target, until }) => scrollUntil(page, target, until),
  drag: (page, { target, to }) => page.getByText(target, exact).dragTo(page.getByLabel(to, exact)),
  async type(page, { target, text }) {
    await page.getByLabel(target).fill(text.trimEnd());
    if (text.endsWith('\n')) await page.getByLabel(target).press('Enter');
  },
};

const usually = async (page, steps) => {
  for (const step of steps) await USUAL[step.do](page, step);
};

/** The cases where those would fail. Each adds the least that makes it pass, and no fixed wait. */
const BY_HAND = {
  'cross-origin-frame': (page, steps) => usually(page.frameLocator('#pay'), steps),
  async 'shadow-roots'(page, [name]) {
    await USUAL.type(page, name);
    // No locator reaches into a closed shadow root.
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  },
  async 'custom-dropdown'(page, [, ...rest]) {
    await page.getByRole('combobox').click();
    await usually(page, rest);
  },
  async 'masked-input'(page, [name, number, save]) {
    await USUAL.type(page, name);
    await page.getByLabel(number.target).pressSequentially(number.text);
    await USUAL.click(page, save);
  },
  async 'new-tab'(page, [open, , approve, , finish]) {
    const [invoice] = await Promise.all([page.context().waitForEvent('page'), USUAL.click(page, open)]);
    await USUAL.click(invoice, approve);
    await page.getByText('Status: approved').waitFor();
    await USUAL.click(page, finish);
  },
  async 'native-dialogs'(page, [open, ...answers]) {
    page.on('dialog', (dialog) => {
      const { accept, text } = answers.shift();
      return accept ? dialog.accept(text) : dialog.dismiss();
    });
    await USUAL.click(page, open);
  },
  async 'hidden-file-input'(page, [attach, submit], folder) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), USUAL.click(page, attach)]);
    await chooser.setFiles(folder + attach.text);
    await USUAL.click(page, submit);
  },
  async 'slow-fetch'(page, [refresh, accept]) {
    await Promise.all([page.waitForResponse(/slow/), USUAL.click(page, refresh)]);
    await page.getByText('Up to date.').waitFor();
    await USUAL.click(page, accept);
  },
};

export const playwrightSteps = (page, { id, steps }, folder) => (BY_HAND[id] ?? usually)(page, steps, folder);
