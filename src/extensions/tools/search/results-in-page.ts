import type { SearchResult } from './search-result.ts';

/**
 * The results on any search page: its titled links to other sites, each with the text around it.
 * It runs in the page, from its own source, so it may use nothing outside itself.
 */
export function resultsInPage(): { results: SearchResult[]; text: string } {
  const HEADING = 'h2, h3, h4, [role=heading]';
  const MAX_LINKS = 50;
  const site = location.host.replace(/^(www|html|lite|search)\./, '');
  // biome-ignore lint/performance/useDomNodeTextContent: only what a person can see is wanted
  const shownText = (element: HTMLElement | null) => element?.innerText ?? '';
  const isOwn = (url: URL) => url.host === site || url.host.endsWith(`.${site}`);

  /** Search pages count clicks by linking to themselves, with the true address as a parameter, plain or in base 64. */
  function destination(link: HTMLAnchorElement): URL | undefined {
    try {
      const url = new URL(link.href);
      if (!isOwn(url)) return url;
      const values = [...url.searchParams.values()].map((value) =>
        value.startsWith('a1aHR0c') ? atob(value.slice(2).replace(/-/g, '+').replace(/_/g, '/')) : value,
      );
      return new URL(values.find((value) => /^https?:\/\//.test(value)) ?? url);
    } catch {
      return undefined;
    }
  }

  const links = [...document.querySelectorAll<HTMLAnchorElement>('a[href]')].flatMap((link) => {
    const url = destination(link);
    const isShown = link.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const isFurniture = link.closest(
      'nav, body > header, footer, [role=navigation], [role=banner], [role=contentinfo]',
    );
    if (!url?.protocol.startsWith('http') || !isShown || isFurniture || !shownText(link).trim()) return [];
    return { link, url, heading: link.querySelector<HTMLElement>(HEADING) ?? link.closest<HTMLElement>(HEADING) };
  });
  const outside = links.filter(({ url }) => !isOwn(url));
  // A site's own search has only its own pages to offer.
  const choices = [outside.filter(({ heading }) => heading), links.filter(({ heading }) => heading), outside];
  const chosen = (choices.find(({ length }) => length > 0) ?? []).slice(0, MAX_LINKS);

  const results = chosen.map(({ link, url, heading }) => {
    const holdsOthers = (box: Element) =>
      chosen.some((other) => other.url.href !== url.href && box.contains(other.link));
    let box: HTMLElement = link;
    while (box.parentElement && box.parentElement !== document.body && !holdsOthers(box.parentElement)) {
      box = box.parentElement;
    }
    const title = shownText(heading ?? link);
    return { title, url: url.href, text: shownText(box).replace(title, '') };
  });
  return { results, text: shownText(document.body).slice(0, 2000) };
}
