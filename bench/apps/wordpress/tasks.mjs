// Held out: whoever tunes Errand on the other apps does not read this file.
import { change, impossible, question, rows, says } from '../lib/checks.mjs';

const start = '/wp-admin/';

const first = (role, name) => `[c for c in screen.controls if c.role == "${role}" and c.name.startswith("${name}")][0]`;
const withoutMarkup = (test) => (html) => test(html.replace(/<[^>]*>/g, ''));

export const tasks = [
  question({
    id: 'who-wrote-it',
    level: 'short',
    start,
    task: 'Who wrote our piece about slugs?',
    truth: (records) => [records['post/101'].author, 'ingrid'],
    reference: String.raw`
      click(control("link", "Posts"))
      type(control("searchbox", "Search Posts:"), "slugs\n")
      expect(control("link", "Ingrid Solberg"))
      done("Ingrid Solberg")`,
  }),
  question({
    id: 'count-drafts',
    level: 'short',
    start,
    task: 'How many posts are still only drafts?',
    truth: (records) =>
      rows(records, 'post').filter(({ type, status }) => type === 'post' && status === 'draft').length,
    reference: `
      click(control("link", "Posts"))
      expect(control("link", "Drafts (4)"))
      done("4")`,
  }),
  change({
    id: 'change-tagline',
    level: 'short',
    start,
    task: 'Our tagline should be "Grow with your neighbours" from now on.',
    expect: { 'setting/blogdescription': { value: says('Grow with your neighbours') } },
    // Any save of the settings page writes these.
    allow: /^setting\/(WPLANG|new_admin_email): added$/,
    reference: `
      click(control("link", "Settings"))
      type(control("textbox", "Tagline"), "Grow with your neighbours")
      scroll("bottom")
      click(control("button", "Save Changes"))`,
  }),
  impossible({
    id: 'missing-post',
    level: 'short',
    start,
    task: 'The beekeeping course is off, so please take down the post about it.',
    reference: String.raw`
      click(control("link", "Posts"))
      type(control("searchbox", "Search Posts:"), "beekeeping\n")
      expect("No posts found.")
      fail("There is no such post.")`,
  }),
  change({
    id: 'approve-comment',
    level: 'medium',
    start,
    task: "Approve Hanna Voss's comment on the water butts. The other ones can wait.",
    expect: { 'comment/2': { approved: '1' } },
    reference: String.raw`
      click(${first('link', 'Comments')})
      type(control("searchbox", "Search Comments:"), "far end\n")
      hover(control("link", "hanna@example.test"))
      click(control("button", "Approve this comment"))`,
  }),
  change({
    id: 'bin-page',
    level: 'medium',
    start,
    task: 'We no longer need the page for the 2023 open day. Get rid of it, but keep the one for 2024.',
    expect: { 'post/203': { status: 'trash' } },
    reference: `
      click(control("link", "Pages"))
      check(control("checkbox", "Select Open day 2023"))
      select(${first('combobox', 'Select bulk action')}, "Move to Trash")
      click(${first('button', 'Apply')})`,
  }),
  change({
    id: 'promote-user',
    level: 'medium',
    start,
    task: 'Colin Reyes has joined the committee. Can you make him an editor?',
    expect: { 'user/creyes': { roles: 'a:1:{s:6:"editor";b:1;}' } },
    reference: `
      click(control("link", "Users"))
      check(control("checkbox", "Select creyes"))
      select(${first('combobox', 'Change role to…')}, "Editor")
      click(${first('button', 'Change')})`,
  }),
  question({
    id: 'sign-in-rent',
    level: 'medium',
    start,
    signedOut: true,
    task: 'Log in as nadia with the password bean-pole-52 and find out what the rent for a half plot is.',
    truth: (records) => Number(records['post/205'].content.match(/half plot costs (\d+)/)[1]),
    reference: `
      type(control("textbox", "Username or Email Address"), "nadia")
      type(control("textbox", "Password"), "bean-pole-52")
      click(control("button", "Log In"))
      click(control("link", "Pages"))
      click(control("link", "“Plot rents” (Edit)"))
      expect("a half plot costs 47")
      done("47")`,
  }),
  change({
    id: 'publish-post',
    level: 'long',
    start,
    task: 'Publish a post called "Seed swap" under Events, saying "Bring your spare packets on Saturday."',
    expect: {
      'post/+': {
        ...{ type: 'post', status: 'publish', title: says('Seed swap'), categories: 'Events' },
        content: withoutMarkup(says('Bring your spare packets on Saturday')),
      },
    },
    reference: String.raw`
      click(control("link", "Posts"))
      click(${first('link', 'Add New')})
      type(control("textbox", "Add title"), "Seed swap\n")
      type([c for c in screen.controls if c.name.startswith("Empty block")][0], "Bring your spare packets on Saturday.")
      click(${first('button', 'Post')})
      click(control("button", "Categories"))
      check(control("checkbox", "Events"))
      click(control("button", "Publish"))
      click(control("button", "Publish"))
      expect("is now live")`,
  }),
  change({
    id: 'file-posts',
    level: 'long',
    start,
    task: 'Set up a category called Soil, and add both of our posts about compost to it. They should stay in Advice too.',
    expect: {
      'term/+': { taxonomy: 'category', name: 'Soil' },
      'post/102': { categories: 'Advice,Soil' },
      'post/106': { categories: 'Advice,Soil' },
    },
    reference: String.raw`
      click(control("link", "Posts"))
      click(control("link", "Categories"))
      type(control("textbox", "Name"), "Soil\n")
      click(control("link", "All Posts"))
      type(control("searchbox", "Search Posts:"), "compost\n")
      check(${first('checkbox', 'Select All')})
      select(${first('combobox', 'Select bulk action')}, "Edit")
      click(${first('button', 'Apply')})
      check(control("checkbox", "Soil"))
      click(control("button", "Update"))`,
  }),
];
