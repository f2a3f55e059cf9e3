import * as djangoAdmin from './django-admin/app.mjs';
import * as dokuwiki from './dokuwiki/app.mjs';
import * as gitea from './gitea/app.mjs';
import { main } from './lib/runner.mjs';
import * as wordpress from './wordpress/app.mjs';

await main({ 'django-admin': djangoAdmin, dokuwiki, gitea, wordpress });
