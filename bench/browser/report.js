import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { median } from '../support/median.js';
import { WAITS } from './measure.js';

const whole = (value) => Math.round(value).toLocaleString('en');
const times = (value) => `${value.toFixed(1)}x`;
const row = (name, ours, peers, target, passes) => [name, ours, peers, target, passes ? 'pass' : 'MISS'];

/** `figure` of each peer that has one, and the least of them. */
function ofPeers(results, figure) {
  const entries = Object.entries(results).filter(([name]) => name !== 'errand');
  const figures = entries.map(([name, result]) => [name, figure(result)]);
  return {
    text: figures.map(([name, value]) => `${name} ${whole(value)}`).join(', '),
    least: Math.min(...figures.map(([, value]) => value)),
  };
}

const pageTime = (result, id) => median(result.looks[id].map(({ ms }) => ms));
const medianTime = (result) => median(Object.keys(result.looks).map((id) => pageTime(result, id)));
const tokens = (result) => Object.values(result.looks).map(([{ text }]) => countTokens(text));

export function screenRows(results) {
  const ours = results.errand;
  const sizes = (result) => `${whole(median(tokens(result)))} / ${whole(Math.max(...tokens(result)))}`;
  const isWhole = Object.values(ours.looks)
    .flat()
    .every((look) => look.isWhole);
  const fits = isWhole && median(tokens(ours)) <= 600 && Math.max(...tokens(ours)) <= 1500;
  const peers = ofPeers(results, medianTime);
  const [time, docs] = [medianTime(ours), pageTime(ours, 'docs')];
  const peerSizes = results['playwright-mcp'] ? `playwright-mcp ${sizes(results['playwright-mcp'])}` : '';
  return [
    row('screen tokens, median / worst', sizes(ours), peerSizes, '600 / 1,500', fits),
    row(
      'observe, ms',
      `${time.toFixed(1)} (${times(peers.least / time)} faster)`,
      peers.text,
      '3x the fastest',
      peers.least / time >= 3,
    ),
    row(
      'observe the docs page, ms',
      `${docs.toFixed(1)} (${times(docs / time)} the median)`,
      ofPeers(results, (result) => pageTime(result, 'docs')).text,
      'at most 3x',
      docs / time <= 3,
    ),
  ];
}

export function actionRows({ errand, 'playwright-mcp': peer }) {
  const time = (samples) => median(samples.map(({ ms }) => ms));
  const lateness = (samples) =>
    samples.some(({ late }) => late === undefined)
      ? Number.POSITIVE_INFINITY
      : Math.max(...samples.map(({ late }) => late));
  const told = (samples) => (Number.isFinite(lateness(samples)) ? whole(lateness(samples)) : 'stale');
  const ratio = time(peer.actions.click) / time(errand.actions.click);
  const toolTokens = (result) => countTokens(JSON.stringify(result.tools));
  return [
    row(
      'click to next screen, ms',
      `${whole(time(errand.actions.click))} (${times(ratio)} faster)`,
      `playwright-mcp ${whole(time(peer.actions.click))}`,
      '10x',
      ratio >= 10 && told(errand.actions.click) !== 'stale',
    ),
    ...Object.keys(WAITS).map((name) =>
      row(
        `${name}: ms after the result, worst`,
        told(errand.actions[name]),
        `playwright-mcp ${told(peer.actions[name])}`,
        'never stale, 150',
        lateness(errand.actions[name]) <= 150,
      ),
    ),
    row(
      'MCP tool definitions, tokens',
      whole(toolTokens(errand)),
      `playwright-mcp ${whole(toolTokens(peer))}`,
      'under 900',
      toolTokens(errand) < 900,
    ),
  ];
}

export function fillRows(results) {
  const filled = Object.fromEntries(Object.entries(results).filter(([, { fills }]) => fills.length > 0));
  const time = ({ fills }) => median(fills.map(({ ms }) => ms));
  const [ours, peers] = [time(results.errand), ofPeers(filled, time)];
  const stale = results.errand.fills.filter(({ isFresh }) => !isFresh).length;
  const told = `${whole(ours)}${stale ? `, ${stale} stale` : ''}`;
  return [
    row('fill a field to next screen, ms', told, peers.text, 'the fastest, never stale', ours <= peers.least && !stale),
  ];
}

export function startRows(results) {
  const peers = ofPeers(results, ({ starts }) => median(starts));
  const ours = median(results.errand.starts);
  return [row('cold start to first screen, ms', whole(ours), peers.text, 'the fastest', ours < peers.least)];
}

export const coverageRows = ({ listed, missing, ours, unnamed }) => [
  row(
    "accessibility tree's controls present",
    `${listed - missing.length} of ${listed}`,
    missing.join('; '),
    'all',
    listed > 0 && !missing.length,
  ),
  row('our controls unnamed', `${unnamed} of ${ours}`, '', 'under 5%', unnamed / ours < 0.05),
];

export const pageRows = ({ errand }) =>
  Object.keys(errand.looks).map(
    (id, index) => `${id} ${tokens(errand)[index]} tokens ${pageTime(errand, id).toFixed(1)} ms`,
  );
