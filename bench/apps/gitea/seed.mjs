// Fills a running Gitea through its API. Every name in it is invented.
export const ADMIN = { username: 'site-admin', password: 'lantern-admin-1' };
export const PEOPLE = {
  maya: { full_name: 'Maya Lind', password: 'paper-crane-17' },
  tobias: { full_name: 'Tobias Renner', password: 'copper-fox-63' },
  yuki: { full_name: 'Yuki Arden', password: 'silver-birch-29' },
};
const REPOSITORIES = {
  storefront: 'The web shop',
  billing: 'Invoices and payments',
  'old-website': 'The site before the shop',
};
const LABELS = { bug: '#d73a4a', feature: '#84b6eb', docs: '#0e8a16', urgent: '#fbca04' };
// title | label | assignee | state
const ISSUES = {
  storefront: `
    Basket forgets items after signing in | bug | tobias | closed
    Add a size guide | feature | yuki | closed
    Product photos are stretched on phones | bug | yuki | closed
    Coupon totals are rounded the wrong way | bug | yuki | open
    Describe the theme options | docs | maya | open
    Search ignores accents | bug | tobias | closed
    Wish lists | feature | | open
    Footer links are hard to read | bug | | open
    Show delivery dates at checkout | feature | tobias | closed
    Postcode field rejects spaces | bug | maya | closed
    Newsletter box appears twice | bug | tobias | open
    Sort by newest does nothing | bug | tobias | closed
    Explain how to run the tests | docs | | closed
    Gift cards | feature | maya | open`,
  billing: `
    Invoice numbers skip after a refund | bug | tobias | open
    Monthly statements | feature | | open
    VAT is missing from credit notes | bug | maya | closed`,
};

export async function fill(origin) {
  async function send(method, user, path, body) {
    const headers = {
      authorization: `Basic ${btoa(`${ADMIN.username}:${ADMIN.password}`)}`,
      'content-type': 'application/json',
      sudo: user,
    };
    const reply = await fetch(`${origin}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
    return reply;
  }
  const post = async (user, path, body) => (await send('POST', user, path, body)).json();

  for (const [username, person] of Object.entries(PEOPLE)) {
    const account = { username, email: `${username}@example.test`, must_change_password: false, ...person };
    await post(ADMIN.username, '/admin/users', account);
  }
  await post('maya', '/orgs', { username: 'lantern' });
  const team = await post('maya', '/orgs/lantern/teams', {
    name: 'Developers',
    permission: 'write',
    includes_all_repositories: true,
    units: ['repo.code', 'repo.issues', 'repo.pulls', 'repo.releases'],
  });
  for (const member of ['tobias', 'yuki']) await send('PUT', 'maya', `/teams/${team.id}/members/${member}`);

  for (const [name, description] of Object.entries(REPOSITORIES)) {
    const repository = `/repos/lantern/${name}`;
    await post('maya', '/orgs/lantern/repos', { name, description, auto_init: true, readme: 'Default' });
    const labelIds = {};
    for (const [label, color] of Object.entries(LABELS)) {
      labelIds[label] = (await post('maya', `${repository}/labels`, { name: label, color })).id;
    }
    for (const title of ['Spring launch', 'Summer sale']) await post('maya', `${repository}/milestones`, { title });
    for (const line of ISSUES[name]?.trim().split('\n') ?? []) {
      const [title, label, assignee, state] = line.split('|').map((cell) => cell.trim());
      const issue = { title, body: 'Reported by a customer.', labels: [labelIds[label]], closed: state === 'closed' };
      await post('maya', `${repository}/issues`, { ...issue, assignees: assignee ? [assignee] : [] });
    }
  }
  for (const [tag_name, name] of [
    ['v1.3.0', 'Credit notes'],
    ['v1.4.2', 'Faster invoices'],
  ]) {
    await post('maya', '/repos/lantern/billing/releases', { tag_name, name, target_commitish: 'main' });
    // Releases are ordered by the second.
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
}
