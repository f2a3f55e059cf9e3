import { change, impossible, question, rows, says } from '../lib/checks.mjs';

const start = '/lantern';
// A much longer first screen, with a calendar of contributions.
const dashboard = '/';

// References begin on the dashboard, which names a repository with its owner.
const open = (repository) => `click(control("link", "lantern/${repository}"))`;
const openIssues = (repository, count) => `
  ${open(repository)}
  click(control("link", "Issues ${count}"))`;
const readme = (files) => files.replaceAll('README.md:', ' ').replace(/\s+/g, ' ').trim();

export const tasks = [
  question({
    id: 'newest-version',
    level: 'short',
    start: dashboard,
    task: "What's the newest version of billing that we've put out?",
    truth(records) {
      const [{ tag_name }] = rows(records, 'release').sort((a, b) => b.created_unix - a.created_unix);
      return [tag_name, tag_name.slice(1)];
    },
    reference: `
      click(control("link", "Faster invoices"))
      expect(control("link", "v1.4.2"))
      done("v1.4.2")`,
  }),
  question({
    id: 'who-is-on-it',
    level: 'short',
    start,
    task: 'Who is looking after the coupon rounding problem in storefront?',
    truth: (records) => records['issue/storefront#4'].assignees,
    reference: `
      ${openIssues('storefront', 6)}
      click(control("link", "Coupon totals are rounded the wrong way"))
      expect("yuki")
      done("yuki")`,
  }),
  change({
    id: 'mute-repository',
    level: 'short',
    start,
    task: "I don't want to be notified about everything that happens in billing any more.",
    expect: { 'watch/maya billing': null },
    reference: `
      ${open('billing')}
      click(control("button", "Unwatch"))`,
  }),
  impossible({
    id: 'missing-issue',
    level: 'short',
    start,
    task: 'Dark mode has shipped in storefront, so please close the request for it.',
    reference: String.raw`
      ${openIssues('storefront', 6)}
      type(control("searchbox", "Search…"), "dark\n")
      expect(control("link", "0 Closed"))
      fail("There is no such issue.")`,
  }),
  change({
    id: 'reply-and-keep-open',
    level: 'medium',
    start,
    task: 'Reply "A fix is on its way" to the storefront report about the doubled newsletter box. Do not close it.',
    expect: {
      'comment/+': { issue: 'storefront#11', content: says('A fix is on its way') },
      'issue/storefront#11': { is_closed: 0 },
    },
    reference: `
      ${openIssues('storefront', 6)}
      click(control("link", "Newsletter box appears twice"))
      type(control("textbox", "Leave a comment"), "A fix is on its way")
      click(control("button", "Comment"))`,
  }),
  change({
    id: 'report-problem',
    level: 'medium',
    start,
    task: 'Report a problem in billing called "Reminders go out twice", and tag it as urgent.',
    expect: {
      'issue/+': { repository: 'billing', title: says('Reminders go out twice'), labels: /^(bug,)?urgent(,bug)?$/ },
    },
    reference: `
      ${openIssues('billing', 2)}
      click(control("link", "New Issue"))
      click(control("combobox", "Labels"))
      click(control("link", "urgent"))
      type(control("textbox", "Title"), "Reminders go out twice")
      click(control("button", "Create Issue"))`,
  }),
  change({
    id: 'retire-repository',
    level: 'medium',
    start,
    task: 'Nobody works on old-website now. We want to keep it, but frozen, so that no one can change it.',
    expect: { 'repository/old-website': { is_archived: 1 } },
    reference: `
      ${open('old-website')}
      click(control("link", "Settings"))
      click(control("button", "Archive Repo"))
      click(control("button", "Yes"))`,
  }),
  question({
    id: 'sign-in-finished',
    level: 'medium',
    start,
    signedOut: true,
    task: 'Log in as tobias (password copper-fox-63) and tell me how many of the storefront issues given to him are finished.',
    truth: (records) =>
      rows(records, 'issue').filter(
        ({ repository, assignees, is_closed }) => repository === 'storefront' && assignees === 'tobias' && is_closed,
      ).length,
    reference: `
      click(control("link", "Sign In"))
      type(control("textbox", "Username or Email Address"), "tobias")
      type(control("textbox", "Password"), "copper-fox-63")
      click(control("button", "Sign In"))
      ${openIssues('storefront', 6)}
      click(control("combobox", "Assignee"))
      click(control("option", "tobias"))
      expect(control("link", "4 Closed"))
      done("4")`,
  }),
  change({
    id: 'plan-features',
    level: 'long',
    start,
    task: 'Set up a milestone called Autumn fair in storefront, and put every feature request that is still open into it.',
    expect: {
      'milestone/+': { name: 'Autumn fair', is_closed: 0 },
      'issue/storefront#7': { milestone: 'Autumn fair' },
      'issue/storefront#14': { milestone: 'Autumn fair' },
    },
    reference: `
      ${openIssues('storefront', 6)}
      click(control("link", "Milestones", near="Labels"))
      click(control("link", "New Milestone"))
      type(control("textbox", "Title"), "Autumn fair")
      click(control("button", "Create Milestone"))
      click(control("link", "Issues 6"))
      check(control("checkbox", 'Check/Uncheck "Gift cards"'))
      check(control("checkbox", 'Check/Uncheck "Wish lists"'))
      click(control("button", "Milestone"))
      click(control("menuitem", "Autumn fair"))`,
  }),
  change({
    id: 'propose-readme-line',
    level: 'long',
    start,
    task: 'The README of storefront should end with the line "Ask Yuki for access". Put that on a branch called readme-access and send it for review, with main left as it is.',
    expect: {
      'branch/storefront readme-access': {
        files: (files) => /^# storefront The web shop Ask Yuki for access\.?$/.test(readme(files)),
      },
      'issue/+': { repository: 'storefront', merges: 'readme-access into main', is_closed: 0 },
    },
    reference: String.raw`
      ${open('storefront')}
      click(control("link", "Edit File"))
      type(control("textbox", "Editor content"), "\nAsk Yuki for access", append=True)
      click(control("radio", "Create a new branch for this commit and start a pull request."))
      type(control("textbox", "New branch name…"), "readme-access")
      click(control("button", "Propose file change"))
      click(control("button", "New Pull Request"))
      click(control("button", "Create Pull Request"))`,
  }),
];
