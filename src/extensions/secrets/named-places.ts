import { spacedWords } from '../../util/text.ts';
import { isWithin, nameOfPlace, type Place } from './place.ts';

const BETWEEN_WORDS = /[\s"'`<>(){},;|“”„‘’«»\u3000-\u303f\uff00-\uffef\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/u;
const BARE_HOST = /^(([\p{L}\p{N}-]+\.)+\p{L}{2,}|localhost|\d{1,3}(\.\d{1,3}){3})(:\d+)?(?=$|\/)/iu;
/** Parts of a package's or a program's name that many share. */
const SHARED_PARTS = new Set([
  'com',
  'org',
  'net',
  'app',
  'apps',
  'android',
  'google',
  'gnome',
  'kde',
  'exe',
  'mobile',
]);

/** The hosts that a text names. That of a mail address, or one inside another's address, is not among them. */
export function hostsIn(text: string): string[] {
  return text.split(BETWEEN_WORDS).flatMap((written) => {
    const word = written.slice(0, 2000).replace(/^[[*_]+|[.!?:*_]+$/g, '');
    const address =
      /^(?:[\p{L}]+[:=])?(https?:\/\/.+)/iu.exec(word)?.[1] ?? `http://${BARE_HOST.exec(word)?.[0] ?? ''}`;
    return URL.parse(address)?.host ?? [];
  });
}

/** The places that the user has named, to which a secret with no binding belongs. */
export class NamedPlaces {
  private readonly hosts: string[] = [];
  private readonly apps: string[] = [];
  /** The schemes of start addresses that have no host, such as a file's. */
  private readonly schemes: string[] = [];
  private tasks = '';

  addHosts(patterns: string[]): void {
    // A pattern for every host names none. A site often passes from its bare name to "www." and back.
    for (const host of patterns.filter((pattern) => !/^\*(:|$)/.test(pattern))) {
      const twin = /^www\./i.test(host) ? host.slice('www.'.length) : /^\p{L}.*\./u.test(host) && `www.${host}`;
      this.hosts.push(host, ...(twin ? [twin] : []));
    }
  }

  addApps(names: string[]): void {
    this.apps.push(...names);
  }

  addTask(task: string): void {
    this.addHosts(hostsIn(task));
    this.tasks += spacedWords(task);
  }

  addStart(place: Place): void {
    const { isPage, address } = place;
    if (!isPage) this.addApps([address]);
    else if (/^(file|data):/i.test(address)) this.schemes.push(nameOfPlace(place));
    else this.addHosts([URL.parse(/^https?:/i.test(address) ? address : `http://${address}`)?.host ?? []].flat());
  }

  has(place: Place): boolean {
    if (isWithin({ hosts: this.hosts, apps: this.apps }, place)) return true;
    if (place.isPage) return this.schemes.includes(nameOfPlace(place));
    const parts = place.address.split('.').filter((part) => part.length > 2 && !SHARED_PARTS.has(part.toLowerCase()));
    return parts.some((part) => this.tasks.includes(spacedWords(part)));
  }
}
