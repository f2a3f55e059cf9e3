import { intercept } from '../hooks/intercept.ts';
import { TRAVERSING } from './report.ts';

// The browser reports a page's own going back just as it does the person's. Only the page's world can tell.
const navigation = (window as { Navigation?: { prototype: object } }).Navigation?.prototype;
for (const [owner, names] of [
  [History.prototype, ['back', 'forward', 'go']],
  [navigation, ['back', 'forward', 'traverseTo']],
] as const) {
  for (const name of names) {
    intercept(owner, name, (call, args) => {
      dispatchEvent(new Event(TRAVERSING));
      return call(...args);
    });
  }
}
