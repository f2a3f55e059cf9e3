const WORDS = `Save Cancel Open Delete Export Settings Start Pause Resume Quit Inventory Map Next Back Undo Redo Zoom
  Layers Brush Eraser Share Print Search Filter Apply Reset Help Account Level Score Options Continue New Load Copy
  Paste Rotate Invoice Budget Travel Photos Music January Quarterly report draft final notes game now all file
  project view selected items`.split(/\s+/);
const FONTS = ['DejaVu Sans', 'DejaVu Serif', 'DejaVu Sans Mono', 'WenQuanYi Micro Hei', 'bold DejaVu Sans'];
const COLOURS = [
  // Page, button and text.
  ['#fff', '#e9e9ed', '#111'],
  ['#fff', '#1a73e8', '#fff'],
  ['#1e1e24', '#3b3b45', '#eee'],
  ['#f4ecd8', '#c0392b', '#fff'],
  ['#0b2545', '#ffd23f', '#222'],
  ['#fafafa', '#fff', '#666'],
];

/** Fills the page's canvas with 20 labels and 4 icons in one random style, and gives the labels. It runs in the page. */
function draw(seed, words, fonts, colours) {
  let state = seed * 2654435761;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  const number = (limit) => Math.floor(random() * limit);
  const kinds = {
    word: () => pick(words),
    phrase: () => `${pick(words)} ${pick(words).toLowerCase()}`,
    file: () => `${pick(words).toLowerCase()}${pick(['-', '_'])}${number(100)}.${pick(['txt', 'pdf', 'csv'])}`,
    figure: () => pick([`${number(10000)}`, `$${number(900)}.${10 + number(90)}`, `${number(100)}%`]),
    digit: () => `${number(10)}`,
  };
  const [page, face, ink] = pick(colours);
  const [size, font, style] = [
    pick([11, 12, 13, 14, 16, 18, 22]),
    pick(fonts),
    pick(['bare', 'flat', 'outlined', 'pill']),
  ];
  const pen = document.querySelector('canvas').getContext('2d');
  pen.fillStyle = style === 'bare' ? face : page;
  pen.fillRect(0, 0, 1200, 640);
  pen.font = font.replace(/^(bold )?(.*)/, `$1${size}px "$2"`);
  Object.assign(pen, { textAlign: 'center', textBaseline: 'middle', strokeStyle: '#888', lineWidth: 1 + number(2) });
  const labels = [];
  for (let cell = 0; cell < 24; cell++) {
    const [x, y] = [150 + (cell % 4) * 300, 60 + Math.floor(cell / 4) * 100];
    const kind = Object.keys(kinds)[cell % 6];
    const text = kind ? kinds[kind]() : '';
    const [width, height] = [pen.measureText(text).width + 2 * size, 2 * size + 6];
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, style === 'pill' ? height / 2 : 3);
    pen.fillStyle = face;
    if (style !== 'bare') pen.fill();
    if (style === 'outlined') pen.stroke();
    pen.fillStyle = ink;
    pen.fillText(text, x, y);
    if (kind) labels.push({ kind, text, x, y, style, size, font });
    else {
      const corners = 3 + number(6);
      pen.beginPath();
      for (let corner = 0; corner < corners; corner++) {
        const [angle, radius] = [(2 * Math.PI * corner) / corners, size * (0.35 + random() / 3)];
        pen.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
      }
      pen.fill();
    }
  }
  return labels;
}

export const PAGE = '<title>Labels</title><body style="margin:0"><canvas width=1200 height=640></canvas>';

export const drawing = (seed) => `(${draw})(...${JSON.stringify([seed, WORDS, FONTS, COLOURS])})`;
