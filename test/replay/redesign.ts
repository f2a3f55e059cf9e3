/** Runs in the page, before its own scripts. */
function rebuild() {
  for (const element of document.querySelectorAll('body > *, button, select, textarea')) {
    if (element.matches('script, style, template')) continue;
    const outer = document.createElement('div');
    const inner = outer.appendChild(document.createElement('div'));
    outer.style.display = inner.style.display = 'contents';
    element.replaceWith(outer);
    inner.append(element);
  }
  for (const [index, element] of document.querySelectorAll('body *').entries()) element.classList.add(`css-${index}`);
  // Heading and status line change places, and so do the members of each group.
  const [heading, status] = ['h1', '[role=status]'].map((selector) => document.querySelector(selector));
  if (heading) document.body.append(heading);
  if (status) document.body.prepend(status);
  for (const parent of document.querySelectorAll('ul, [role=list]')) parent.append(...[...parent.children].reverse());
  const labels = [...document.querySelectorAll('label:has(input)')];
  for (const label of labels.filter((_, index) => index % 2)) labels[0].before(label);
  document.body.insertAdjacentHTML(
    'afterbegin',
    '<nav><a href=#news>News</a> <button>Help</button> <input aria-label=Search></nav>',
  );
}

/** The same page after a redesign: other class names, more wrappers, new controls, and another order. */
export function redesign(html) {
  const classes = [...html.matchAll(/^\.([a-z]+) \{/gm)].map(([, name]) => name);
  const renamed = classes.reduce(
    (text, name) =>
      text.replace(new RegExp(`(?<=^\\.|'\\.|class="|toggle\\(')${name}\\b`, 'gm'), `x7-${name.length}${name[1]}`),
    html,
  );
  return renamed.replace('<script>', () => `<script>(${rebuild})()</script><script>`);
}
