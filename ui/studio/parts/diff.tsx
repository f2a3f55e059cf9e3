/** The hunks of a unified diff. */
export const Diff = ({ text }: { text: string }) => (
  <pre class="diff">
    {text.split('\n').map((line, index) => {
      if (line.startsWith('+')) return <ins key={index}>{line}</ins>;
      if (line.startsWith('-')) return <del key={index}>{line}</del>;
      return line.startsWith('@@') ? index > 0 && <hr key={index} /> : <span key={index}>{line}</span>;
    })}
  </pre>
);
