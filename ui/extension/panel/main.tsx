import { render } from 'preact';
import { useState } from 'preact/hooks';
import { Chat } from './chat.tsx';
import { useStored } from './hooks.ts';
import { PairForm } from './pair-form.tsx';

function Panel() {
  const stored = useStored();
  const [isPairing, setPairing] = useState(false);
  if (!stored) return null;
  const { pairing, conversation, profile = '' } = stored;
  if (!pairing || isPairing) return <PairForm before={pairing} leave={() => setPairing(false)} />;
  const turns = conversation?.turns ?? [];
  return <Chat pairing={pairing} turns={turns} profile={profile} pairAgain={() => setPairing(true)} />;
}

render(<Panel />, document.body);
