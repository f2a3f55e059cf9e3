import type { Effect } from '../../../core/action.ts';
import { controlById } from '../../../core/find-control.ts';
import type { Screen } from '../../../core/screen.ts';
import { inspection, isRedacted } from '../../common/inspection.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import { moveToCell } from '../sheet/move-to-cell.ts';
import { readChoices } from './choose-option.ts';
import { withPlainBreaks } from './edit-text.ts';

export async function inspect(desktop: Desktop, id: number, screen: Screen): Promise<Effect> {
  await desktop.refresh();
  const { widget } = desktop.find(id) ?? {};
  if (!widget) throw fault('gone', { id });
  const { access } = desktop.backend;
  const shown = controlById(screen, id);
  const isHidden = widget.states.includes('password') || isRedacted(shown?.value);
  const named = { id, role: widget.role, name: widget.name };
  if (widget.cell && !isHidden) {
    const { sheet, place } = widget.cell;
    // Only the formula bar tells a formula.
    const current = widget.states.includes('focused') ? widget : (await moveToCell(desktop, sheet, place)).widget;
    const text = (await sheet.cell(place))?.text;
    return inspection({ ...named, value: current.value, text: text === current.value ? undefined : text });
  }
  if (widget.opener && !widget.editable && !widget.states.includes('disabled')) {
    return inspection({ ...named, name: shown?.name ?? '', ...(await readChoices(desktop, id)) });
  }
  const whole = !isHidden && widget.role === 'textbox' ? await access.text(widget.handle) : undefined;
  return inspection({
    id,
    role: shown?.role ?? widget.role,
    name: shown && !shown.name.endsWith('…') ? shown.name : widget.name,
    value: isHidden ? shown?.value : whole === undefined ? widget.value : withPlainBreaks(whole),
    tooltip: widget.hint,
    options: widget.moreOptions ? await access.options?.(widget.handle) : widget.options,
  });
}
