export const [WIDTH, HEIGHT] = [1080, 2400];

/** A view is `{ type, box: [left, top, right, bottom], children, …attributes, …handlers }`. */
export const view = (type, box, props = {}, children = []) => ({ type, box, children, ...props });
export const page = (...children) => view('FrameLayout', [0, 0, WIDTH, HEIGHT], {}, children.flat().filter(Boolean));
export const label = (text, box, props) => view('TextView', box, { text, ...props });
export const button = (text, box, tap, props) => view('Button', box, { text, tap, ...props });

/** `model` is `{ text, hint?, password?, multiline?, format?, enter? }`, and is what typing changes. */
export const field = (model, box, props) => view('EditText', box, { model, ...props });

/** A list that holds only the rows in view. `state.offset` is in pixels. */
export function recycler(state, [left, top, right, bottom], count, rowHeight, row) {
  const end = Math.max(0, count * rowHeight - (bottom - top));
  const rows = [];
  for (let index = Math.floor(state.offset / rowHeight); index < count; index++) {
    const y = top + index * rowHeight - state.offset;
    if (y >= bottom) break;
    rows.push(row(index, y));
  }
  const scroll = (pixels) => {
    state.offset = Math.min(end, Math.max(0, state.offset + pixels));
  };
  return view('RecyclerView', [left, top, right, bottom], { id: 'list', scroll: end > 0 ? scroll : undefined }, rows);
}

/** The views with their boxes clipped by their parents', without those that are out of sight. */
export function clipped(node, outer = node.box) {
  const box = node.box.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, outer[side]));
  if (box[2] <= box[0] || box[3] <= box[1]) return undefined;
  return { ...node, box, children: node.children.map((child) => clipped(child, box)).filter(Boolean) };
}

/** The topmost view at a point that `fits`. */
export function viewAt(node, x, y, fits) {
  const [left, top, right, bottom] = node.box;
  if (x < left || x >= right || y < top || y >= bottom) return undefined;
  const inner = node.children.map((child) => viewAt(child, x, y, fits)).findLast(Boolean);
  return inner ?? (fits(node) ? node : undefined);
}

/** As Android escapes it: an emoji is two references. */
const escapeXml = (text) => text.replace(/[<>&"\n\t\ud800-\udfff]/g, (character) => `&#${character.charCodeAt(0)};`);

export function toXml(node, system) {
  const { model, box } = node;
  const shown = model?.password ? '•'.repeat(model.text.length) : model?.text;
  const attributes = {
    text: shown || model?.hint || node.text || '',
    'resource-id': node.id ? `${system.app}:id/${node.id}` : '',
    class: `android.widget.${node.type}`,
    package: system.app,
    'content-desc': node.description ?? '',
    checkable: node.checked !== undefined,
    checked: Boolean(node.checked),
    clickable: Boolean(node.tap || model),
    enabled: !node.disabled,
    focusable: Boolean(node.tap || model),
    focused: model !== undefined && model === system.focus,
    scrollable: Boolean(node.scroll),
    'long-clickable': Boolean(node.hold || model),
    password: Boolean(model?.password),
    selected: false,
    bounds: `[${box[0]},${box[1]}][${box[2]},${box[3]}]`,
    ...(system.api >= 34 && { hint: model?.hint ?? '' }),
  };
  const printed = Object.entries(attributes).map(([name, value]) => `${name}="${escapeXml(String(value))}"`);
  return `<node ${printed.join(' ')}>${node.children.map((child) => toXml(child, system)).join('')}</node>`;
}
