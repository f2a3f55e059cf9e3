import { text } from 'node:stream/consumers';

const MEMBERS = [
  ['Ann Leeson', 'active', '30.00'],
  ['Bo Ekman', 'lapsed', '12.50'],
  ['Cy Dunn', 'active', '30.00'],
  ['Cy Dunn', 'active', '15.25'],
  ['Di Roy', 'lapsed', '45.10'],
  ['Ed Voss', 'active', '8.00'],
  ['Ann Lee', 'lapsed', '20.00'],
];
const A_PAGE = 4;

const page = (title, body) => `<title>${title} - Chess Club</title>
  <nav><a href=/logout>Sign out</a> <a href=/members>Members</a> <a href=/about>About</a> <a href=/rooms>Rooms</a>
  <a href="/members/watch">Watch members</a> <a href="/renew?token=1">Members due</a></nav><main><h1>${title}</h1>${body}</main>`;

const formFor = ({ name = '', email = '', fee = '', status = '' }) => `<form method=post>
  <label>Name <input name=name required value="${name}"></label>
  <label>Email <input name=email type=email required value="${email}"></label>
  <label>Fee <input name=fee maxlength=5 value="${fee}"></label>
  <label>Status <select name=status>${['active', 'lapsed'].map((one) => `<option ${one === status ? 'selected' : ''}>${one}`).join('')}</select></label>
  <button name=drop value=1>Save and archive</button> <button>Save</button></form>`;

/**
 * A club's back office. `club.members` are its records, and `club.posts` the paths that it was sent something on.
 * `club.fault` makes a save go wrong: with a `500`, as `ignored` or as `refused`. While `club.locked`, it wants a sign-in.
 */
export function clubSite() {
  const club = {
    reset() {
      const members = MEMBERS.map(([name, status, fee], at) => {
        return { id: at + 1, name, status, fee, email: `m${at + 1}@club.test`, notes: [], muted: false };
      });
      Object.assign(club, { members, posts: [], fault: undefined, locked: false });
    },
  };
  club.reset();

  function list({ searchParams }) {
    const [query, number] = [searchParams.get('q') ?? '', Number(searchParams.get('p') ?? 1)];
    const found = club.members.filter(({ name }) => name.includes(query));
    const rows = found
      .slice((number - 1) * A_PAGE, number * A_PAGE)
      .map(({ id, name, status, fee }) => `<tr><td><a href=/members/${id}>${name}</a><td>${status}<td>${fee}`);
    const next = found.length > number * A_PAGE ? `<a href="?p=${number + 1}">Next</a>` : '';
    return page(
      'Members',
      `<form><input type=search name=q aria-label=Search></form><a href=/members/new>New member</a>
      <table><thead><tr><th>Name<th>Status<th>Fee</thead>${rows.join('')}</table>${next}`,
    );
  }

  function show({ id, name, email, notes, muted }, part) {
    const here = `/members/${id}`;
    if (part === 'delete') return page(`Delete ${name}`, '<form method=post><button>Yes, delete</button></form>');
    return page(
      name,
      `<p>Email: ${email}<p>Label: junior<p><a href=${here}/edit>Edit</a> <a href=${here}/delete>Delete member</a>
      <form method=post action=${here}/mute><button>${muted ? 'Unmute' : 'Mute'}</button></form>
      ${notes.map((note) => `<p>${note}`).join('')}
      <form method=post action=${here}/notes><textarea name=note aria-label=Comment></textarea><button>Comment</button></form>`,
    );
  }

  function take(member, part, fields) {
    if (part === 'delete') club.members = club.members.filter((other) => other !== member);
    else if (part === 'mute') member.muted = !member.muted;
    else if (part === 'notes') member.notes.push(fields.note);
    else if (member) Object.assign(member, fields);
    else club.members.push({ id: 100, notes: [], ...fields });
  }

  club.routes = {
    async '*'(request, response, url) {
      const [, section, id, part] = url.pathname.split('/');
      const member = club.members.find((one) => String(one.id) === id);
      const moveTo = (location) => void response.writeHead(303, { location }).end();
      if (request.method === 'POST') {
        const fields = Object.fromEntries(new URLSearchParams(await text(request)));
        club.posts.push(url.pathname);
        if (club.locked) {
          club.locked = fields.pw !== 'knight-f3';
          return moveTo('/');
        }
        if (club.fault === 500) return void response.writeHead(500).end('Oops');
        if (club.fault === 'refused') return page('Edit', `<p class=error>The books are closed.</p>${formFor(fields)}`);
        if (club.fault !== 'ignored') take(member, part, fields);
        return moveTo(part === 'delete' ? '/members' : `/members/${member?.id ?? 100}`);
      }
      if (club.locked) {
        return `<title>Sign in</title><form method=post><label>User <input name=user></label>
          <label>Password <input name=pw type=password></label><button>Sign in</button></form>`;
      }
      if (section === 'about') return page('About', '<p>The club was founded in 1921.<p>The treasurer is Di Roy.');
      if (section === 'rooms')
        return id ? page('Long Hall', '<p>Seats: 24') : page('Rooms', '<a href=/rooms/1>Long Hall</a>');
      if (section !== 'members') return page('Welcome', '<p>Last changed by Ed Voss.');
      if (id === 'new') return page('New member', formFor({}));
      if (!id) return list(url);
      if (member) return part === 'edit' ? page(`Edit ${member.name}`, formFor(member)) : show(member, part);
      response.writeHead(404).end('Not found');
    },
  };
  return club;
}
