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
