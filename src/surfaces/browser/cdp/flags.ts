import type { BrowserSettings } from '../settings.ts';

const DISABLED_FEATURES = [
  // Traffic of the browser's own.
  'AutofillServerCommunication',
  'CertificateTransparencyComponentUpdater',
  'DialMediaRouteProvider',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'Translate',
  'AimEnabled',
  // Documents that would live on, or load, out of our sight.
  'BackForwardCache',
  'Prerender2',
  'HttpsUpgrades',
  // Input is dropped while the old page's picture is held.
  'PaintHolding',
  // Processes for parts of the window that nobody looks at.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'InitialWebUI',
  'WebUIReloadButton',
  'PreloadTopChromeWebUI',
  'GlobalMediaControls',
  'LensOverlay',
];

/** A port that browsers refuse to connect to, for the services that no flag turns off. */
const NOWHERE = 'http://127.0.0.1:1/';

export function browserFlags({ headed, viewport }: BrowserSettings, profile: string): string[] {
  return [
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
    `--window-size=${viewport.replace('x', ',')}`,
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    '--no-startup-window',
    '--no-first-run',
    '--no-default-browser-check',
    '--no-pings',
    '--disable-background-networking',
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
    '--disable-blink-features=AutomationControlled',
    '--disable-breakpad',
    '--disable-component-extensions-with-background-pages',
    '--disable-component-update',
    '--disable-default-apps',
    '--disable-domain-reliability',
    '--disable-extensions',
    '--disable-field-trial-config',
    '--disable-hang-monitor',
    '--disable-search-engine-choice-screen',
    '--disable-smooth-scrolling',
    '--disable-sync',
    `--gaia-url=${NOWHERE}`,
    `--gcm-checkin-url=${NOWHERE}`,
    `--component-updater=url-source=${NOWHERE}`,
    '--password-store=basic',
    '--use-mock-keychain',
    ...(headed ? [] : ['--headless', '--hide-scrollbars', '--mute-audio', '--disable-gpu']),
    // Without a mouse, a headless browser tells pages that nothing can hover.
    ...(headed
      ? []
      : ['--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4']),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}
