import { markup } from './markup.ts';

export const STYLE = markup`
:root { color-scheme: light dark; --page: #fff; --panel: #f6f7f9; --line: #dde1e7; --text: #1b1f27; --soft: #5b6472;
  --bar: #7d9fe8; --passed: #14703a; --failed: #b42323; --error: #8a5a00 }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --panel: #1d2129; --line: #333a46; --text: #e6e9ef;
  --soft: #9ba5b4; --bar: #4a6fc4; --passed: #5fd38a; --failed: #ff8a80; --error: #f0b849 } }
* { box-sizing: border-box }
body { max-width: 68rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.2 }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.15rem }
h3, h4 { margin: 0 0 .35rem; font-size: 1rem }
h4 { margin-top: .75rem; font-size: .85rem; color: var(--soft) }
p, ul { margin: .35rem 0 }
ul { padding-left: 1.2rem }
pre { margin: .25rem 0; font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap }
img { display: block; max-width: 100%; margin-top: .5rem; border: 1px solid var(--line); border-radius: 6px }
.soft { color: var(--soft); font-size: .9rem }
.passed { color: var(--passed) } .failed { color: var(--failed) } .error { color: var(--error) }
.verdict { margin: 1.25rem 0; padding: .9rem 1.1rem; border-radius: 8px; background: var(--panel); font-size: 1.1rem }
.verdict.won { background: color-mix(in srgb, var(--passed) 13%, var(--page)) }
.verdict .error { font-size: .9rem }
.chart { display: grid; grid-template-columns: fit-content(30%) 1fr auto; gap: .6rem 1rem; align-items: center;
  margin: 1.5rem 0 1rem }
.chart b { text-align: right; white-space: nowrap }
.track { position: relative; height: 1.9rem; border-right: 1px solid var(--line);
  background: linear-gradient(90deg, var(--line) 1px, transparent 0) 0 / 25% }
.bar { height: 100%; border-radius: 0 4px 4px 0; background: var(--bar) }
.won .bar { background: color-mix(in srgb, var(--passed) 55%, var(--page)) }
.whisker { position: absolute; top: 30%; height: 40%; border: solid var(--text); border-width: 0 2px;
  background: linear-gradient(var(--text) 0 0) center / 100% 2px no-repeat }
.axis { display: flex; justify-content: space-between; grid-column: 2; margin-top: -.4rem }
.scrolls { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .6rem; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap }
thead th { color: var(--soft); font-size: .85rem; font-weight: 500 }
tr > :first-child { min-width: 8rem; padding-left: 0; text-align: left; white-space: normal }
tbody th { font-weight: 500 }
summary { cursor: pointer }
.card { margin: .5rem 0; border: 1px solid var(--line); border-radius: 8px }
.card > summary { padding: .55rem .9rem }
.card > summary span { margin-left: .6rem; font-size: .9rem }
.card > div { padding: .75rem .9rem; border-top: 1px solid var(--line) }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr)); gap: 1.25rem;
  margin-top: .75rem }
.step { display: grid; grid-template-columns: 1.8rem 1fr; margin: .35rem 0; padding: .4rem .6rem; border-radius: 6px;
  background: var(--panel) }
.step pre, .step p { margin: 0 }
.step details pre { max-height: 20rem; overflow: auto }
.diff { display: grid; margin: 0 }
.diff > * { padding: 0 .4rem; text-decoration: none }
ins { background: color-mix(in srgb, var(--passed) 15%, transparent) }
del { background: color-mix(in srgb, var(--failed) 15%, transparent) }
`;
