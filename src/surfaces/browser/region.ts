import { ignore, type Session } from './cdp/connection.ts';
import type { BrowserSettings } from './settings.ts';

/** Gives a tab or a frame the language and the time zone that the user chose, in place of the machine's. */
export function setRegion(session: Session, { locale, timezone }: BrowserSettings): Promise<unknown> {
  const languages = locale && [...new Set([locale, new Intl.Locale(locale).language])].join();
  return Promise.all([
    // These two hold for a whole process, and one that has them from another frame refuses them.
    timezone && session.send('Emulation.setTimezoneOverride', { timezoneId: timezone }).catch(ignore),
    locale && session.send('Emulation.setLocaleOverride', { locale }).catch(ignore),
    languages && session.send('Emulation.setUserAgentOverride', { userAgent: '', acceptLanguage: languages }),
  ]);
}
