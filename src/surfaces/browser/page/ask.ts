import { ANSWER, ASK, keepListening, type Question } from '../hooks/channel.ts';

let answer = 0;

function onAnswer(event: Event): void {
  answer = Number((event as CustomEvent).detail);
}

keepListening(() => addEventListener(ANSWER, onAnswer, true));

/** Asks the hooks in the page's own world. */
export function ask(question: Question, about: EventTarget = window): number {
  answer = 0;
  about.dispatchEvent(new CustomEvent(ASK, { detail: question }));
  return answer;
}
