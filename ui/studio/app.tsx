import type { ComponentChildren, ComponentType } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../shared/api.ts';
import { Empty, Notice } from '../shared/feedback.tsx';
import { Icon, type IconName } from '../shared/icon.tsx';
import { BatchesView } from './batches/batches-view.tsx';
import { CompareView } from './compare/compare-view.tsx';
import { HistoryView } from './history/history-view.tsx';
import logo from './logo.svg';
import { MemoryView } from './memory/memory-view.tsx';
import { Field, textOf } from './parts/field.tsx';
import { linkTo, type Place, usePlace } from './place.ts';
import { PromptsView } from './prompts/prompts-view.tsx';
import { RunView } from './run/run-view.tsx';
import { ScriptsView } from './scripts/scripts-view.tsx';
import { api, signIn, useLink } from './session.ts';

const RETRY_MS = 1000;
const THEME_KEY = 'errand.theme';

const VIEWS: Record<string, { title: string; icon: IconName; View: ComponentType<Place['query']> }> = {
  run: { title: 'Run', icon: 'play', View: RunView },
  history: { title: 'History', icon: 'clock', View: HistoryView },
  scripts: { title: 'Scripts', icon: 'code', View: ScriptsView },
  batches: { title: 'Batches', icon: 'table', View: BatchesView },
  prompts: { title: 'Prompts', icon: 'file', View: PromptsView },
  compare: { title: 'Compare', icon: 'bars', View: CompareView },
  memory: { title: 'Memory', icon: 'layers', View: MemoryView },
};

function ThemeSwitch() {
  const [chosen, setChosen] = useState(localStorage.getItem(THEME_KEY));
  useLayoutEffect(() => {
    if (chosen) document.documentElement.dataset.theme = chosen;
  }, [chosen]);
  const flip = () => {
    const dark = chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    localStorage.setItem(THEME_KEY, dark ? 'light' : 'dark');
    setChosen(dark ? 'light' : 'dark');
  };
  return (
    <button type="button" class="quiet" aria-label="Switch between light and dark" title="Light or dark" onClick={flip}>
      <Icon name="contrast" />
    </button>
  );
}

function SignIn() {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    signIn(textOf(event, 'token'));
  };
  return (
    <form class="page slim stack" onSubmit={submit}>
      <h1>This page needs the server’s token</h1>
      <p class="muted">Open the address that the server printed when it started, or paste it here.</p>
      <div class="row end">
        <Field label="Address or token" name="token" type="password" required />
        <button type="submit" class="primary">
          Connect
        </button>
      </div>
    </form>
  );
}

function Guarded({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary();
  if (!error) return children;
  return (
    <Empty title="The studio could not draw this">
      <p>{messageOf(error)}</p>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </Empty>
  );
}

export function App() {
  const { view, query } = usePlace();
  const link = useLink();
  const name = Object.hasOwn(VIEWS, view) ? view : 'run';
  const { title, View = RunView } = VIEWS[name] ?? {};
  useEffect(() => {
    document.title = `${title} · Errand`;
  }, [title]);
  useEffect(() => {
    if (link !== 'down') return undefined;
    const timer = setInterval(() => api.call('GET /about', {}).catch(() => {}), RETRY_MS);
    return () => clearInterval(timer);
  }, [link]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <img src={logo} alt="" width="22" height="22" /> <span>Errand</span>
        </span>
        <nav aria-label="Views" class="grow">
          {Object.entries(VIEWS).map(([key, one]) => (
            <a key={key} href={linkTo(key)} aria-current={key === name ? 'page' : undefined}>
              <Icon name={one.icon} />
              {one.title}
            </a>
          ))}
        </nav>
        <ThemeSwitch />
      </header>
      <main>
        {link === 'down' && (
          <Notice tone="warn">The server does not answer. Start it again, and this page will carry on.</Notice>
        )}
        <Guarded key={name}>{link === 'refused' ? <SignIn /> : <View {...query} />}</Guarded>
      </main>
    </>
  );
}
