// Leave `executablePath` out to use Playwright's own Chromium.
export default { use: { launchOptions: { executablePath: process.env.ERRAND_BROWSER } } };
