import type { Bounds } from '../../../../core/screen.ts';
import type { Widget } from '../../backend.ts';
import { descendants } from '../../see/list-widgets.ts';
import type { Accessible } from '../accessible.ts';
import { CalcSheet } from './calc-sheet.ts';
import { scrollBarsBeside } from './scroll-bars.ts';
import { readFlow } from './writer-flow.ts';

const TWIPS_PER_UNIT = 15;
const SLIVER = 0.03;

/** What one reading of a LibreOffice window finds in different branches of its tree, and puts together at the end. */
export class OfficeParts {
  private sheet: CalcSheet | undefined;
  private entry: string | undefined;
  private nameBox: Widget | undefined;
  private page: { widget: Widget; height: number; at: number; most: number } | undefined;

  /** Gives the document's other children, such as charts. Of frozen panes, only the one that scrolls is shown. */
  async readSheet(
    document: Accessible,
    widget: Widget,
    siblings: Accessible[],
    toDesktop: (extents: Bounds) => Bounds,
  ): Promise<Accessible[]> {
    const children = await document.children();
    const rows = await Promise.all(children.map((child) => child.property('Table', 'NRows')));
    const table = children[rows.findIndex(Boolean)];
    if (!table) return children;
    const [is, name] = await Promise.all([table.states(), table.name()]);
    if (!is('showing') && !is('focused') && this.sheet) return [];
    const sheet = new CalcSheet(table, siblings, toDesktop);
    if (is('showing') || is('focused')) {
      this.sheet = sheet;
      const { handle } = table;
      widget.children.push({
        key: handle,
        handle,
        role: 'table',
        name,
        states: [],
        bounds: widget.bounds,
        sheet,
        children: [],
      });
    }
    // A chart that was cancelled stays in the tree with no size, and asking for its name crashes LibreOffice.
    const boxes = await Promise.all(children.map((child) => (child === table ? undefined : child.extents())));
    const others = children.filter((_, at) => boxes[at] && Math.max(boxes[at].width, boxes[at].height) > 0);
    const editors = await Promise.all(others.map((child) => sheet.noteEditor(child)));
    return others.filter((_, at) => !editors[at]);
  }

  /** `widget` has its children already. */
  async readPage(document: Accessible, widget: Widget, siblings: Accessible[], height: number): Promise<void> {
    const inBody = widget.children.flatMap((child) => (child.role === 'table' ? descendants(child) : [child]));
    const start = inBody.find(({ paragraph }) => paragraph);
    widget.flow = (ms) => readFlow(document, start && document.other(start.handle), ms);
    const { vertical } = await scrollBarsBeside(siblings);
    if (vertical) this.page = { widget, height, ...vertical };
  }

  /** The formula bar calls itself defunct, but its paragraphs are current. */
  async readFormulaBar(bar: Accessible): Promise<void> {
    const lines = await Promise.all((await bar.children()).map((line) => line.text()));
    if (lines.length > 0) this.entry = lines.join('\n');
  }

  /**
   * A drop-down list is a box of three: a text field, a combobox that is never shown, and the button that opens the
   * list. Where the field is hidden too, nothing tells the choice.
   */
  asDropDown(box: Widget, name: string, inToolbar: boolean): Partial<Widget> | undefined {
    const opener = box.children.find(({ role }) => role === 'button');
    const field = box.children.find(({ role }) => role === 'textbox');
    if (!opener) return undefined;
    const states = opener.states.flatMap((state) => (state === 'pressed' ? 'expanded' : state));
    const shared = { role: 'combobox', opener, children: [] };
    if (!field) return { ...shared, name, handle: opener.handle, states: [...states, 'partial'] };
    if (inToolbar && !name && !field.name) this.nameBox = box;
    return { ...field, ...shared, name: field.name || name };
  }

  finish(root: Widget): void {
    const { sheet, nameBox, page } = this;
    if (sheet) {
      Object.assign(sheet, { entry: this.entry, cursor: sheet.editor?.address ?? nameBox?.value });
      if (nameBox) nameBox.name = 'Name Box';
    }
    if (!page) return;
    // Writer's scroll bar counts in twips, and only the status bar tells how many of them fill the view.
    const labels = descendants(root).flatMap(({ role, children }) => (role === 'status' ? children : []));
    const zoom = Number(labels.map(({ name }) => name.match(/^%?(\d+)\s?%?$/)?.[1]).findLast(Boolean) ?? 100);
    const view = (page.height * TWIPS_PER_UNIT * 100) / zoom;
    const screens = (twips: number) => (twips / view > SLIVER ? twips / view : 0);
    page.widget.beyond = { above: screens(page.at), below: screens(page.most - page.at - view) };
  }
}
