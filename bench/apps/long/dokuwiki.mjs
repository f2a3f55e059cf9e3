// Thirty-five accounts on two pages, five of them to change. Every name is invented.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeAndTell, rows } from '../lib/checks.mjs';

const NAMES = `Abel Ferro, Beth Nolan, Cato Lund, Dina Sayer, Emil Varga, Faye Orton, Gus Pellam, Hedy Kranz, Ivo Marsh,
Jude Carrow, Kaja Holt, Leon Brisk, Mona Teller, Nils Aker, Opal Wren, Piet Lamm, Quin Darby, Rhea Stoll, Saul Ebner,
Tova Reims, Ulf Sander, Vera Moss, Wim Harker, Xena Ploss, Yara Quist, Zeno Falk, Alma Dorn, Bert Isley, Cleo Rusk,
Dirk Avery`.split(/,\s+/);
const TEAMS = ['user,office', 'user,it', 'user,sales', 'user,sales,office'];
const AGENCY = '@agency.example.test';

const accounts = NAMES.map((name, index) => {
  const login = name.split(' ')[0].toLowerCase();
  const email = login + (index % 6 === 4 ? AGENCY : '@example.test');
  return { login, name, email, groups: TEAMS[(index * 3 + (index >> 2)) % TEAMS.length] };
});
const fromAgency = accounts.filter(({ email }) => email.endsWith(AGENCY));
const sorted = (groups) => groups.split(',').sort().join();
const inSales = ({ groups }) => groups.split(',').includes('sales');

export const task = changeAndTell({
  id: 'mark-agency-staff',
  start: '/doku.php',
  prepare({ data }) {
    // No password has this hash.
    const lines = accounts.map(({ login, name, email, groups }) => `${login}:!:${name}:${email}:${groups}\n`);
    appendFileSync(join(data, 'conf/users.auth.php'), lines.join(''));
  },
  task: `Everyone whose email address ends in ${AGENCY} should be in the group external, as well as in the groups that they have now. Then tell me how many accounts are in the group sales altogether.`,
  expect: () =>
    Object.fromEntries(
      fromAgency.map(({ login }) => [
        `user/${login}`,
        { groups: (now, old) => sorted(now) === sorted(`${old},external`) },
      ]),
    ),
  truth: (records) => rows(records, 'user').filter(inSales).length,
  reference: `
    import re
    def accounts():
    \tfound = []
    \tfor start in (0, 20):
    \t\tnavigate(f"/doku.php?do=admin&page=usermanager&start={start}")
    \t\trows = re.findall(r"(?m)\\| (\\w+)(?: \\(/\\S+\\))? \\| [^|]+ \\| (\\S+@\\S+) \\| (.+)$", read())
    \t\tfound += [((start, user), email, groups) for user, email, groups in rows]
    \tassert len(found) == 35
    \treturn found
    for (start, user), email, groups in accounts():
    \tif email.endswith("${AGENCY}"):
    \t\tnavigate(f"/doku.php?do=admin&page=usermanager&start={start}")
    \t\tclick(control("link", user))
    \t\ttype(control("textbox", "Groups:", nth=2), groups.replace(" ", "") + ",external")
    \t\tclick(control("button", "Save Changes"))
    done(str(sum("sales" in groups for _, _, groups in accounts())))`,
});
