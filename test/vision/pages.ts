/** A canvas with three spots of 14 pixels. It logs what reaches it, and only redraws when the green one is clicked. */
export const BOARD = `<title>Board</title><body style="margin:0"><button>Undo</button>
  <input aria-label="Name" value="old" style="background:#0f0;color:#0f0;border:0" hidden>
  <canvas id=board tabindex=0 style="position:absolute;left:60px;top:80px;width:600px;height:300px;outline:0"></canvas>
  <script>
    const spots = { red: ['#f00', 520, 240], blue: ['#00f', 90, 40], green: ['#0f0', 300, 150] };
    [board.width, board.height] = [600 * devicePixelRatio, 300 * devicePixelRatio];
    const pen = board.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    if (location.search === '?field') {
      delete spots.green;
      document.querySelector('input').hidden = false;
    }
    for (const [colour, x, y] of Object.values(spots)) {
      pen.fillStyle = colour;
      pen.fillRect(x - 7, y - 7, 14, 14);
    }
    const spotAt = ({ offsetX, offsetY }) =>
      Object.keys(spots).find((name) => Math.hypot(spots[name][1] - offsetX, spots[name][2] - offsetY) < 4) ?? 'nothing';
    const log = [];
    let strokes = 0;
    for (const type of ['mousedown', 'mouseup']) board.addEventListener(type, (e) => log.push(type + ' ' + spotAt(e)));
    board.onwheel = (e) => { e.preventDefault(); log.push('wheel ' + spotAt(e) + ' ' + Math.sign(e.deltaY)); };
    board.onkeydown = (e) => log.push(e.key);
    board.onclick = (e) => {
      pen.fillStyle = '#888';
      if (spotAt(e) === 'green') pen.fillRect(20 * ++strokes, 280, 10, 10);
    };
  </script>`;

export const FORM = `<title>Form</title><h1>Order</h1><label>Name <input></label>
  <button style="position:absolute;left:900px;top:500px;width:200px;height:80px">Send</button>`;

export const LABELS = [
  'New game',
  'Load',
  'Save',
  'Options',
  'High scores',
  'Level 2',
  'Sound off',
  'map_3.dat',
  '7',
  'Quit',
];

/**
 * A canvas with ten labelled buttons in several styles, under a heading and a real button. It logs the label of each
 * one that is clicked. `write(text, x, y)` draws more, and `paint(labels)` draws the buttons anew.
 */
export const MENU = `<title>Menu</title><body style="margin:0"><h1 style="margin:0">Arcade</h1>
  <canvas id=board width=760 height=300 style="position:absolute;left:20px;top:60px"></canvas>
  <button style="position:absolute;left:640px;top:320px">Help</button>
  <script>
    const pen = board.getContext('2d');
    const styles = [['#1a73e8', '#fff', '15px sans-serif'], ['#e9e9ed', '#111', '13px sans-serif'], ['#222', '#fd3', 'bold 18px serif']];
    const log = [];
    let buttons;
    function write(text, x, y, colour = '#000', font = '14px sans-serif') {
      Object.assign(pen, { fillStyle: colour, font, textAlign: 'center', textBaseline: 'middle' });
      pen.fillText(text, x, y);
    }
    function paint(labels) {
      pen.clearRect(0, 0, 760, 300);
      buttons = labels.map((label, index) => {
        const [x, y, [face, ink, font]] = [10 + (index % 5) * 150, 10 + Math.floor(index / 5) * 60, styles[index % 3]];
        const path = new Path2D();
        path.roundRect(x, y, 140, 40, 6);
        pen.fillStyle = face;
        pen.fill(path);
        pen.stroke(path);
        write(label, x + 70, y + 20, ink, font);
        return { label, path };
      });
    }
    paint(${JSON.stringify(LABELS)});
    board.onclick = ({ offsetX, offsetY }) => {
      log.push(buttons.find(({ path }) => pen.isPointInPath(path, offsetX, offsetY))?.label ?? 'nothing');
      pen.clearRect(0, 130, 760, 40);
      write('You chose ' + log.at(-1), 380, 150);
    };
  </script>`;
