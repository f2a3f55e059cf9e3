import { scriptedModel } from '../../dist/index.js';

const ARGUMENTS = {
  dialog: ({ accept, text }) => [accept, text],
  switchTab: ({ target }) => [target],
  press: ({ text }) => [text],
  scroll: ({ target }, idOf) => ['down', idOf(target)],
  drag: ({ target, to }, idOf) => [idOf(target), idOf(to)],
};

/** A model that does a case's steps, by the ids on its screen. */
export function modelFor({ steps }) {
  let next = 0;
  return scriptedModel(({ messages }) => {
    const screen = messages.at(-1).content.split('<screen>').at(-1);
    const idOf = (name) =>
      Number([...screen.matchAll(/\[(\d+)\] \w+ "(.*?)"/g)].find((found) => found[2] === name)?.[1]);
    if (idOf(steps[next]?.until)) next++;
    const step = steps[next];
    if (!step) return '<action>done("Finished")</action>';
    if (!step.until) next++;
    const args = ARGUMENTS[step.do]?.(step, idOf) ?? [idOf(step.target), step.text];
    const written = args.filter((value) => value !== undefined).map((value) => JSON.stringify(value));
    return `<action>${step.do.replace('Tab', '_tab')}(${written.join(', ')})</action>`;
  });
}
