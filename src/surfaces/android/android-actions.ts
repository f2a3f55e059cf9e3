import { z } from 'zod';
import {
  type Action,
  controlArgument,
  defineAction,
  type Effect,
  type EffectClass,
  type Interaction,
  placeArgument,
} from '../../core/action.ts';
import { fieldOrPoint } from '../../core/find-control.ts';
import { type Control, hasState, isControl, type Screen } from '../../core/screen.ts';
import type { Driver } from './driver.ts';

const MAX_WAIT_SECONDS = 60;

const touchable = (control: Control): boolean =>
  !hasState(control, 'disabled') && !['list', 'region'].includes(control.role);
const editable = (control: Control): boolean => Boolean(control.editable) && !hasState(control, 'disabled');
const has = (fits: (control: Control) => boolean) => (screen: Screen) => screen.nodes.filter(isControl).some(fits);

export function androidActions(driver: () => Driver): Action[] {
  const call = <Shape extends z.ZodRawShape>(
    name: string,
    does: Interaction,
    effect: EffectClass,
    shape: Shape,
    run: (driver: Driver, args: z.output<z.ZodObject<Shape>>, screen: Screen) => Promise<Effect>,
    offered?: (screen: Screen) => boolean,
  ): Action =>
    defineAction({
      name,
      does,
      effect,
      offered,
      args: z.object(shape),
      run: (args, { signal, screen }) => run(driver().until(signal), args, screen),
    });

  const [target, words] = [placeArgument(touchable), z.string().trim().min(1)];
  const direction = z.enum(['up', 'down', 'left', 'right']);
  const scroller = placeArgument((control) => hasState(control, 'scrollable') || control.role === 'slider');
  return [
    call('click', 'activate', 'change', { id: target }, (phone, { id }) => phone.click(id), has(touchable)),
    call(
      'type',
      'enter-text',
      'change',
      { id: placeArgument(editable), text: z.string() },
      (phone, { id, text }, screen) => phone.type(fieldOrPoint(screen, id), text),
      has(editable),
    ),
    call(
      'press',
      'send-keys',
      'change',
      { keys: z.string().min(1), id: controlArgument(touchable).optional() },
      (phone, { keys, id }) => phone.press(keys, id),
    ),
    call('scroll', 'scroll', 'change', { direction, id: scroller.optional() }, (phone, args) =>
      phone.scroll(args.direction, args.id),
    ),
    call(
      'drag',
      'drag',
      'change',
      { id: target, to_id: placeArgument() },
      (phone, { id, to_id }) => phone.drag(id, to_id),
      has(touchable),
    ),
    call('wait', 'wait', 'read', { seconds: z.number().min(0).max(MAX_WAIT_SECONDS) }, (phone, { seconds }) =>
      phone.wait(seconds),
    ),
    call('back', 'switch-view', 'leave', {}, (phone) => phone.press('Back')),
    call('find', 'search', 'read', { text: words }, (phone, { text }) => phone.find(text)),
    call('read', 'report', 'read', { part: z.number().int().positive().optional() }, (phone, { part }) =>
      phone.read(part ?? 1),
    ),
    call('open_app', 'switch-view', 'leave', { name: words }, (phone, { name }) => phone.openApp(name)),
    call('long_press', 'gesture', 'change', { id: target }, (phone, { id }) => phone.longPress(id), has(touchable)),
    call('home', 'switch-view', 'leave', {}, (phone) => phone.press('Home')),
  ];
}
