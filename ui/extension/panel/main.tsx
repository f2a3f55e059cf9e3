import { render } from 'preact';
import { Chat } from './chat.tsx';
import { useStored } from './hooks.ts';
import { PairForm } from './pair-form.tsx';

function Panel() {
  const stored = useStored();
  if (!stored) return null;
  const { pairing, conversation, profile = '' } = stored;
  return pairing ? <Chat pairing={pairing} turns={conversation?.turns ?? []} profile={profile} /> : <PairForm />;
}

render(<Panel />, document.body);
