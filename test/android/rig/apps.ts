import { button, field, label, page, recycler, view } from './views.ts';

const heading = (text) => label(text, [40, 100, 1040, 220]);

function notes(system) {
  const list = { offset: 0 };
  const edit = () => {
    const [title, body] = [
      { text: '', hint: 'Title' },
      { text: '', hint: 'Note', multiline: true },
    ];
    const save = () => {
      system.notes.unshift({ title: title.text, body: body.text });
      system.close();
    };
    system.open('Editor', () =>
      page(
        heading('New note'),
        field(title, [40, 260, 1040, 400], { id: 'title' }),
        field(body, [40, 420, 1040, 1000], { id: 'body' }),
        button('Save', [700, 2200, 1040, 2340], save, { disabled: !title.text }),
      ),
    );
  };
  const askToDelete = (note) => {
    const remove = () => {
      system.notes.splice(system.notes.indexOf(note), 1);
      system.close();
    };
    system.open('Notes', () =>
      view('FrameLayout', [80, 900, 1000, 1400], {}, [
        label(`Delete ${note.title}?`, [120, 940, 960, 1060]),
        button('Keep', [400, 1240, 660, 1360], () => system.close()),
        button('Delete', [700, 1240, 960, 1360], remove),
      ]),
    );
  };
  const row = (index, y) => {
    const note = system.notes[index];
    const moveTo = (other) => system.notes.splice(other.index, 0, ...system.notes.splice(index, 1));
    const read = () => system.open('Reader', () => page(heading(note.title), label(note.body, [40, 260, 1040, 900])));
    return view(
      'LinearLayout',
      [0, y, 1080, y + 200],
      { index, tap: read, hold: () => askToDelete(note), drop: moveTo },
      [
        label(note.title, [40, y + 50, 440, y + 150]),
        // It lies over the middle of its row, where a careless tap on the row would land.
        view('ImageButton', [460, y + 20, 620, y + 180], {
          description: 'Star',
          tap: () => Object.assign(note, { starred: true }),
        }),
      ],
    );
  };
  system.open('Notes', () =>
    page(
      heading('Notes'),
      recycler(list, [0, 240, 1080, 2240], system.notes.length, 200, row),
      view('ImageButton', [880, 2250, 1040, 2390], { description: 'New note', tap: edit }),
    ),
  );
}

function settings(system) {
  const row = ([name, on], index) => {
    const y = 240 + index * 200;
    return view('LinearLayout', [0, y, 1080, y + 200], { tap: () => Object.assign(system.switches, { [name]: !on }) }, [
      label(name, [40, y + 30, 800, y + 100]),
      label(on ? 'On' : 'Off', [40, y + 100, 800, y + 170]),
      view('Switch', [880, y + 50, 1040, y + 150], { checked: on }),
    ]);
  };
  system.open('Settings', () => page(heading('Settings'), Object.entries(system.switches).map(row)));
}

function bank(system) {
  const phone = { text: '', format: (text) => text.replace(/\D/g, '').replace(/^(\d{3})(?=\d)/, '$1-') };
  const code = {
    text: '',
    hint: 'Branch',
    format: (text) => text.slice(0, 4),
    enter: () => system.signIns.push('branch'),
  };
  const password = { text: '', hint: 'Password', password: true, enter: () => system.signIns.push(password.text) };
  const form = () =>
    page(
      label('Phone', [40, 200, 400, 260]),
      field(phone, [40, 260, 1040, 400]),
      field(code, [40, 500, 1040, 640]),
      field(password, [40, 740, 1040, 880]),
    );
  system.open('SignIn', form, { secure: true });
}

export const LAUNCHER = 'test.launcher';
export const NOTES = 'test.paper.notes';
export const SETTINGS = 'com.android.settings';
export const BANK = 'test.fin.retail';

/** The bank's package does not spell its label, so only the launcher can tell which app that is. */
export const APPS = {
  [NOTES]: { name: 'Notes', start: notes },
  [SETTINGS]: { name: 'Settings', start: settings },
  [BANK]: { name: 'Piggy Bank', start: bank },
  'test.alpha.radio': { name: 'Alpha FM', start: (system) => system.open('Player', () => page(heading('Alpha FM'))) },
  'test.beta.radio': { name: 'Beta FM', start: (system) => system.open('Player', () => page(heading('Beta FM'))) },
};

export function launcher(system) {
  const icons = (apps) =>
    apps.map(([app, { name }], index) =>
      label(name, [index * 216, 1000, index * 216 + 216, 1250], { tap: () => system.launch(app) }),
    );
  const drawer = (pixels) => pixels > 0 && system.open('Launcher', () => page(icons(Object.entries(APPS))));
  system.open('Launcher', () => ({ ...page(icons(Object.entries(APPS).slice(0, 2))), scroll: drawer }));
}
