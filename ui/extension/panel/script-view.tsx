import { useState } from 'preact/hooks';

/** The script of a recording, and the ways to take it away. */
export function ScriptView({ script, run }: { script: string; run: string }) {
  const [isCopied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(script).then(() => setCopied(true));
  const task = /^# task:/m.test(script) ? '' : ' --task "…"';
  return (
    <>
      <pre class="script">{script.trimEnd()}</pre>
      <p class="row">
        <a download="job.py" href={`data:text/x-python;charset=utf-8,${encodeURIComponent(script)}`}>
          Download
        </a>
        <button type="button" class="quiet" onClick={copy}>
          {isCopied ? 'Copied' : 'Copy'}
        </button>
      </p>
      <p class="keep">
        To ask for this job in words from now on: <code>{`errand scripts keep ${run}${task}`}</code>
      </p>
    </>
  );
}
