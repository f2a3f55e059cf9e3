import * as djangoAdmin from './django-admin/app.mjs';
import * as dokuwiki from './dokuwiki/app.mjs';
import * as gitea from './gitea/app.mjs';
import { main } from './lib/runner.mjs';
import { task as restock } from './long/django-admin.mjs';
import { task as markAgencyStaff } from './long/dokuwiki.mjs';
import { task as flagRefunds } from './long/gitea.mjs';
import * as wordpress from './wordpress/app.mjs';

await main({
  'django-admin': { ...djangoAdmin, longTasks: [restock] },
  dokuwiki: { ...dokuwiki, longTasks: [markAgencyStaff] },
  gitea: { ...gitea, longTasks: [flagRefunds] },
  wordpress,
});
