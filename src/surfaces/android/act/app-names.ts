/** Everyday names of apps whose packages do not spell them, or are spelt by several. The first one installed wins. */
const PACKAGES: Record<string, string> = {
  'browser,internet,web': 'com.android.chrome com.sec.android.app.sbrowser org.mozilla.firefox com.android.browser',
  'clock,alarm,timer': 'com.google.android.deskclock com.android.deskclock com.sec.android.app.clockpackage',
  'files,myfiles,filemanager':
    'com.google.android.apps.nbu.files com.google.android.documentsui com.android.documentsui com.sec.android.app.myfiles',
  'gallery,photos': 'com.google.android.apps.photos com.sec.android.gallery3d com.android.gallery3d com.miui.gallery',
  'gmail,mail,email': 'com.google.android.gm com.android.email',
  'messages,sms':
    'com.google.android.apps.messaging com.samsung.android.messaging com.android.messaging com.android.mms',
  'phone,dialer': 'com.google.android.dialer com.samsung.android.dialer com.android.dialer',
  'playstore,googleplay,googleplaystore': 'com.android.vending',
  'twitter,x': 'com.twitter.android',
  calculator: 'com.google.android.calculator com.sec.android.app.popupcalculator com.android.calculator2',
  camera: 'com.google.android.GoogleCamera com.sec.android.app.camera com.android.camera2 com.android.camera',
  'drive,googledrive': 'com.google.android.apps.docs',
  facebook: 'com.facebook.katana',
  google: 'com.google.android.googlequicksearchbox',
  'meet,googlemeet': 'com.google.android.apps.tachyon',
  messenger: 'com.facebook.orca',
  settings: 'com.android.settings',
  signal: 'org.thoughtcrime.securesms',
  tiktok: 'com.zhiliaoapp.musically com.ss.android.ugc.trill',
  uber: 'com.ubercab',
  wechat: 'com.tencent.mm',
  youtube: 'com.google.android.youtube',
};

const FILLER = new Set(['com', 'org', 'net', 'android', 'app', 'apps', 'the', 'mobile']);

const wordsOf = (name: string): string[] =>
  name
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word && !FILLER.has(word));

/** A name with no case, spacing or filler: `The Play Store app` is `playstore`. */
export const appKey = (name: string): string => wordsOf(name).join('');

/** The word of a package that is most like its app's name. */
export const appWord = (name: string): string => wordsOf(name).at(-1) ?? name;

/** The packages that a name may mean. Android gives no labels over adb, so this goes by the packages' own words. */
export function matchApps(name: string, packages: string[]): string[] {
  const [key, words] = [appKey(name), wordsOf(name)];
  const exact = packages.filter((candidate) => candidate.toLowerCase() === name.trim().toLowerCase());
  if (exact.length || !key) return exact;
  const known = Object.entries(PACKAGES).find(([names]) => names.split(',').includes(key))?.[1];
  const installed = known?.split(' ').find((candidate) => packages.includes(candidate));
  if (installed) return [installed];
  const tests = [
    (parts: string[]) => parts.some((_, start) => parts.slice(start).join('') === key),
    (parts: string[]) => parts.includes(key) || words.every((word) => parts.includes(word)),
  ];
  return (
    tests.map((test) => packages.filter((candidate) => test(wordsOf(candidate)))).find((found) => found.length) ?? []
  );
}
