import pLimit from 'p-limit';
import { type Conversation, load, type Request, store } from '../stored.ts';
import { detachAll } from './attached-tab.ts';
import { Task } from './task.ts';

const MAX_TURNS = 50;
/** Half of what Chrome lets an extension store. */
const MAX_CHARACTERS = 2_500_000;

const newConversation = (): Conversation => ({ id: `panel-${crypto.randomUUID()}`, turns: [] });

let conversation = newConversation();
let task: Task | undefined;
const writes = pLimit(1);
const requests = pLimit(1);

/** Changes that come while one is being written go out together in the next write. */
function save(): void {
  if (writes.pendingCount === 0) writes(() => store({ conversation })).catch(console.error);
}

/** Chrome can end this worker at any time, so each start tidies up after the one before. */
async function wake(): Promise<void> {
  conversation = (await load()).conversation ?? conversation;
  const last = conversation.turns.at(-1);
  if (!last || last.outcome) return;
  last.progress = undefined;
  last.outcome = {
    status: 'stopped',
    answer: 'Chrome stopped the extension during this task. Send it again to go on.',
  };
  await detachAll();
  save();
}

async function say({ text, windowId, profile, isRecording }: Extract<Request, { type: 'say' }>): Promise<void> {
  if (task && !task.turn.outcome) return task.steer(text);
  const [{ pairing }] = await Promise.all([load(), task?.released]);
  if (!pairing) return;
  const { id, turns } = conversation;
  while (turns.length >= MAX_TURNS || JSON.stringify(turns).length > MAX_CHARACTERS) turns.shift();
  const turn = { id: crypto.randomUUID(), task: text, isRecording, entries: [] };
  turns.push(turn);
  task = new Task(turn, { pairing, windowId, conversation: id, profile, changed: save });
  save();
}

async function handle(request: Request): Promise<void> {
  if (request.type === 'say') return say(request);
  if (request.type === 'answer') return task?.tell(request);
  const outcome = { status: 'stopped', answer: 'You stopped the task.' } as const;
  if (request.type === 'clear') task?.end(outcome);
  else task?.stop(outcome);
  if (request.type === 'clear') conversation = newConversation();
  save();
}

requests(wake).catch(console.error);

chrome.runtime.onMessage.addListener((request: Request, _sender, reply) => {
  void requests(handle, request).catch(console.error).then(reply);
  return true;
});
// A panel holds a port during a task only to learn if this worker ends, and to wake the next.
chrome.runtime.onConnect.addListener(() => {});
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
