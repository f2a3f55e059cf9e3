import { useState } from 'preact/hooks';

/** The script of a recording, and the ways to take it away. */
export function ScriptView({ script }: { script: string }) {
  const [isCopied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(script).then(() => setCopied(true));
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
      <p class="keep">To use it again, open this recording under History in the studio, and save it as a script.</p>
    </>
  );
}
