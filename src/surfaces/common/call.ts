import { z } from 'zod';
import { type Action, type ActionContext, parametersOf } from '../../core/action.ts';
import type { Screen } from '../../core/screen.ts';
import { hasControl } from './controls.ts';
import type { Driver, Outcome } from './driver.ts';

/** An action that is not yet tied to an open surface. */
export interface Call<Own, Shape extends z.ZodRawShape = z.ZodRawShape>
  extends Omit<Action, 'args' | 'does' | 'run'>,
    Required<Pick<Action, 'does'>> {
  args: Shape;
  run(driver: Own, args: z.output<z.ZodObject<Shape>>, screen: Screen): Outcome;
}

/** Gives the way to define calls for one kind of driver, with the types of their arguments inferred. */
export const callsOver =
  <Own>() =>
  <Shape extends z.ZodRawShape>(call: Call<Own, Shape>): Call<Own> =>
    call;

export const defineCall = callsOver<Driver>();

/** Runs one call's `work` with a surface's driver, which stops when the context's signal aborts. */
type WithDriver<Own> = (context: ActionContext, work: (driver: Own) => Outcome) => Outcome;

/** A call that begins with a control is offered only where one fits, unless it says otherwise. */
export function toAction<Own>(call: Call<Own>, withDriver: WithDriver<Own>): Action {
  const args = z.object(call.args);
  const [first] = parametersOf({ args });
  const fits = first?.meaning?.kind === 'control' && !first.optional ? first.meaning.fits : undefined;
  return {
    ...call,
    args,
    offered: call.offered ?? (fits && hasControl(fits)),
    run: async (given, context) =>
      (await withDriver(context, (driver) => call.run(driver, given, context.screen))) ?? {},
  };
}
