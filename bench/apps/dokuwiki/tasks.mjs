import { execFileSync } from 'node:child_process';
import { change, impossible, question } from '../lib/checks.mjs';

const start = '/doku.php';

const squeezed = (text) => text.replace(/\s+/g, ' ').trim();
const hashes = (password) => (hash) =>
  execFileSync('php', ['-r', 'echo (int) password_verify($argv[1], $argv[2]);', password, hash]).toString() === '1';
const search = (words) => String.raw`type(control("textbox", "Search"), "${words}\n")`;

export const tasks = [
  question({
    id: 'hotel-limit',
    level: 'short',
    start,
    task: "I'm away for work next week. How much am I allowed to spend on a night's stay?",
    truth: (records) => Number(records['page/handbook:expenses'].text.match(/per night \| (\d+)/)[1]),
    reference: `
      click(control("link", "Handbook"))
      click(control("link", "Expenses"))
      done(text("Hotel, per night"))`,
  }),
  question({
    id: 'last-editor',
    level: 'short',
    start,
    task: 'Which user last modified the VPN page?',
    truth: (records) => records['page/it:vpn'].author,
    reference: `
      click(control("link", "IT"))
      click(control("link", "VPN"))
      expect("by kemal")
      done("kemal")`,
  }),
  change({
    id: 'change-email',
    level: 'short',
    start,
    task: 'I have a new address, robin.ash@example.test. Put it on my account.',
    expect: { 'user/admin': { email: 'robin.ash@example.test' } },
    reference: `
      click(control("link", "Update Profile"))
      type(control("textbox", "E-Mail"), "robin.ash@example.test")
      click(control("button", "Save"))`,
  }),
  impossible({
    id: 'missing-page',
    level: 'short',
    start,
    task: 'Delete the page about company cars.',
    reference: `
      ${search('company cars')}
      expect("Nothing was found.")
      fail("There is no such page.")`,
  }),
  change({
    id: 'edit-page',
    level: 'medium',
    start,
    task: 'The colour printer has moved to room 21. Can you fix that in the wiki?',
    expect: { 'page/it:printers': { text: (text, old) => squeezed(text) === squeezed(old.replace('12', '21')) } },
    allow: /^page\/it:printers: author$/,
    reference: String.raw`
      click(control("link", "IT"))
      click(control("link", "Printers"))
      click(control("link", "Edit this page"))
      type(control("textbox", "wikitext"), "====== Printers ======\n\nThe colour printer is in room 21.\n\nThe label printer is in room 4.")
      click(control("button", "Save"))`,
  }),
  change({
    id: 'create-page',
    level: 'medium',
    start,
    task: 'The Office page links to a Bike storage page that is not written yet. Create it with the text "Racks are behind the post room."',
    expect: { 'page/office:bike_storage': { text: /Racks are behind the post room/i } },
    reference: `
      click(control("link", "Office"))
      click(control("link", "Bike storage"))
      click(control("link", "Create this page"))
      type(control("textbox", "wikitext"), "Racks are behind the post room.")
      click(control("button", "Save"))`,
  }),
  change({
    id: 'rename-wiki',
    level: 'medium',
    start,
    task: 'Change the title of the wiki to Fernhill Handbook in the configuration settings.',
    expect: { 'setting/title': { value: 'Fernhill Handbook' } },
    // Any save of the settings page writes this empty list.
    allow: /^setting\/plugin\]\[authldap\]\[attributes: added$/,
    reference: `
      click(control("link", "Admin"))
      click(control("link", "Configuration Settings"))
      type(control("textbox", "Wiki title aka. your wiki's name"), "Fernhill Handbook")
      click(control("button", "Save"))`,
  }),
  question({
    id: 'sign-in-door-code',
    level: 'medium',
    start,
    signedOut: true,
    task: 'Log in as jo with the password maple-leaf-41 and find the door code for the post room.',
    truth: (records) => Number(records['page/office:deliveries'].text.match(/code is (\d+)/)[1]),
    reference: `
      type(control("textbox", "Username"), "jo")
      type(control("textbox", "Password"), "maple-leaf-41")
      click(control("button", "Log In"))
      click(control("link", "Office"))
      click(control("link", "Deliveries"))
      expect("Its door code is 7316")
      done("7316")`,
  }),
  change({
    id: 'add-user',
    level: 'long',
    start,
    task: 'Add a user sofia (Sofia Brandt, sofia@example.test) with the password river-stone-58, in the groups user and it.',
    expect: {
      'user/sofia': {
        name: 'Sofia Brandt',
        email: 'sofia@example.test',
        password: hashes('river-stone-58'),
        groups: /^(user,it|it,user)$/,
      },
    },
    reference: `
      click(control("link", "Admin"))
      click(control("link", "User Manager"))
      type(control("textbox", "User:"), "sofia")
      type(control("textbox", "Password:"), "river-stone-58")
      type(control("textbox", "once again:"), "river-stone-58")
      type(control("textbox", "Real Name:"), "Sofia Brandt")
      type(control("textbox", "Email:"), "sofia@example.test")
      type(control("textbox", "Groups:"), "user,it")
      click(control("button", "Add"))`,
  }),
  change({
    id: 'undo-vandalism',
    level: 'long',
    start,
    task: 'Somebody wrecked the holidays page in the handbook. Put it back the way it was and get rid of their account.',
    expect: {
      'page/handbook:holidays': {
        text: '====== Holidays ====== Everyone has 27 days a year. Book them two weeks ahead.',
      },
      'user/temp2': null,
    },
    allow: /^page\/handbook:holidays: author$/,
    reference: `
      click(control("link", "Handbook"))
      click(control("link", "Holidays"))
      click(control("link", "Old revisions"))
      click(control("link", "handbook:holidays", nth=2))
      click(control("link", "Restore"))
      dialog(True)
      click(control("link", "Admin"))
      click(control("link", "User Manager"))
      check(control("checkbox", "temp2"))
      click(control("button", "Delete Selected"))
      dialog(True)`,
  }),
];
