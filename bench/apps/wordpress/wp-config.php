<?php
define('DB_NAME', 'site');
define('DB_USER', 'site');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('SITE_DATA') . '/database/socket');
define('DB_CHARSET', 'utf8mb4');
$table_prefix = 'wp_';

define('WP_HOME', getenv('SITE_ORIGIN'));
define('WP_SITEURL', getenv('SITE_ORIGIN'));
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('WPMU_PLUGIN_DIR', getenv('SITE_SOURCES') . '/mu-plugins');

define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
// All tasks share the code, so none may change it.
define('DISALLOW_FILE_MODS', true);

require_once ABSPATH . 'wp-settings.php';
