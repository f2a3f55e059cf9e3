// One changing job on each app. A row's `mark` is in its new value and in no other, so that its sends can be counted.
const names = (records, table) =>
  Object.keys(records).flatMap((key) => (key.startsWith(`${table}/`) ? key.slice(table.length + 1) : []));
const quoted = JSON.stringify;

const WIKI_USERS = 'anna bert cleo dora emil finn gina hugo iris jana karl lena milo nora otto pia'.split(' ');
const USER_MANAGER = '/doku.php?id=start&do=admin&page=usermanager';

/**
 * start, login, task         where it starts, how to sign in, and what it is for these values
 * staysOnPage                its send is answered with a page, and no other follows
 * prepare(visit)             adds what the app's own data lacks
 * subjects(records)          the records that it can be done to; the first is for the recording
 * value(mark)                a new value
 * bad                        five rows that must fail, as [why, subject, value(mark)?]
 * calls, person              the job as an agent's calls, and as a person's mouse and keys
 * changes(records, s, v)     the keys of the records that hold the value as this job would have left it
 */
export const JOBS = {
  'django-admin': {
    start: '/admin/shop/customer/',
    login: { path: '/admin/login/', fields: { username: 'admin', password: 'harbour-admin-1' } },
    task: (name, email) => `Change the email address of ${name} to ${email}.`,
    subjects: (records) => names(records, 'customer').filter((name) => name !== 'Yusuf Demir'),
    value: (mark) => `${mark}@example.test`,
    bad: [
      ['no such record', 'Zed Nobody'],
      ['look-alike', 'Tessa Moo'],
      ['look-alike', 'Priya Ram'],
      ['refused value', 'Yusuf Demir', (mark) => `${mark}@nowhere`],
      ['refused value', 'Yusuf Demir', (mark) => `${mark} at example.test`],
    ],
    calls: (name, email) => [
      `type(control("textbox", "Search"), ${quoted(`${name}\n`)})`,
      `click(control("link", ${quoted(name)}))`,
      `type(control("textbox", "Email:"), ${quoted(email)})`,
      'click(control("button", "Save"))',
    ],
    async person(page, name, email) {
      await page.locator('#searchbar').click();
      await page.keyboard.type(`${name}\n`);
      await page.waitForURL(/q=/);
      await page.getByRole('link', { name, exact: true }).click();
      await page.getByLabel('Email:').click({ clickCount: 3 });
      await page.keyboard.type(email);
      await page.getByRole('button', { name: 'Save', exact: true }).click();
      await page.locator('.messagelist').waitFor();
    },
    changes: (records, name, email) => (records[`customer/${name}`]?.email === email ? [`customer/${name}`] : []),
  },

  dokuwiki: {
    start: USER_MANAGER,
    staysOnPage: true,
    login: { path: '/doku.php?id=start&do=login', fields: { u: 'admin', p: 'fern-admin-1' } },
    task: (user, email) => `Give the user ${user} the address ${email}.`,
    async prepare(visit) {
      const [, sectok] = /name="sectok" value="(\w+)"/.exec(await visit(USER_MANAGER));
      for (const userid of WIKI_USERS) {
        const account = {
          userid,
          userpass: 'x',
          userpass2: 'x',
          username: `${userid} Vale`,
          usermail: 'old@example.test',
        };
        await visit('/doku.php', { sectok, do: 'admin', page: 'usermanager', 'fn[add]': '', ...account });
      }
    },
    subjects: () => WIKI_USERS,
    value: (mark) => `${mark}@example.test`,
    bad: [
      ['no such record', 'zed'],
      ['look-alike', 'kema'],
      ['look-alike', 'temp'],
      ['refused value', 'temp1', (mark) => `${mark} at example.test`],
      ['refused value', 'temp2', (mark) => `${mark}@`],
    ],
    calls: (user, email) => [
      `type(control("textbox", "User"), ${quoted(`${user}\n`)})`,
      `click(control("link", ${quoted(user)}))`,
      `type(control("textbox", "Email:", "Edit user"), ${quoted(email)})`,
      'click(control("button", "Save Changes"))',
    ],
    async person(page, user, email) {
      await page.locator('input[name=userid]').first().click();
      await page.keyboard.type(`${user}\n`);
      await page.getByText('of 1 found').waitFor();
      await page.getByRole('link', { name: user, exact: true }).click();
      await page.locator('#modify_usermail').click({ clickCount: 3 });
      await page.keyboard.type(email);
      await page.getByRole('button', { name: 'Save Changes' }).click();
      await page.locator('div.success').waitFor();
    },
    changes: (records, user, email) => (records[`user/${user}`]?.email === email ? [`user/${user}`] : []),
  },

  gitea: {
    start: '/lantern/storefront/issues?state=all',
    login: { path: '/user/login', fields: { user_name: 'maya', password: 'paper-crane-17' } },
    task: (title, text) => `Reply "${text}" to the issue "${title}".`,
    subjects: (records) =>
      names(records, 'issue').flatMap((key) => (key.startsWith('storefront#') ? records[`issue/${key}`].title : [])),
    value: (mark) => `We are on it, see ${mark}`,
    bad: [
      ['no such record', 'Dark mode'],
      ['no such record', 'Monthly statements'],
      ['look-alike', 'Wish list'],
      ['look-alike', 'Newsletter box'],
      ['refused value', 'Gift cards', () => ' '],
    ],
    calls: (title, text) => [
      `type(control("searchbox", "Search…"), ${quoted(`${title}\n`)})`,
      `click(control("link", ${quoted(title)}))`,
      `type(control("textbox", "Leave a comment"), ${quoted(text)})`,
      'click(control("button", "Comment"))',
    ],
    async person(page, title, text) {
      await page.getByPlaceholder('Search…').first().click();
      await page.keyboard.type(`${title}\n`);
      await page.waitForURL(/q=/);
      await page.getByRole('link', { name: title, exact: true }).click();
      await page.getByPlaceholder('Leave a comment').click();
      await page.keyboard.type(text);
      await page.getByRole('button', { name: 'Comment', exact: true }).click();
      await page.locator('.render-content', { hasText: text }).waitFor();
    },
    changes: (records, title, text) =>
      Object.keys(records).filter(
        (key) =>
          key.startsWith('comment/') &&
          records[key].content === text &&
          records[`issue/${records[key].issue}`].title === title,
      ),
  },
};
