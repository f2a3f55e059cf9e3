import { ANSWER, ASK, ASK_TRAITS, keepListening, type Question } from '../hooks/channel.ts';

let answer = 0;

function onAnswer(event: Event): void {
  answer = Number((event as CustomEvent).detail);
}

keepListening(() => addEventListener(ANSWER, onAnswer, true));

function put(event: Event, about: EventTarget): number {
  answer = 0;
  about.dispatchEvent(event);
  return answer;
}

/** Asks the hooks in the page's own world. */
export const ask = (question: Question): number => put(new CustomEvent(ASK, { detail: question }), window);

const traitsQuestion = new Event(ASK_TRAITS);

export const askTraits = (element: Element): number => put(traitsQuestion, element);
