import type { Effect } from '../../../core/action.ts';
import { controlById } from '../../../core/find-control.ts';
import type { Screen } from '../../../core/screen.ts';
import { inspection, isRedacted } from '../../common/inspection.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import { withPlainBreaks } from './type-text.ts';

export async function inspect(desktop: Desktop, id: number, screen: Screen): Promise<Effect> {
  await desktop.refresh();
  const { widget } = desktop.find(id) ?? {};
  if (!widget) throw fault('gone', { id });
  const { access } = desktop.backend;
  const shown = controlById(screen, id);
  const isHidden = widget.states.includes('password') || isRedacted(shown?.value);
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
