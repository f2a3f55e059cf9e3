<?php
// Installs WordPress and writes its users, posts, pages and comments. Every name in them is invented.
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = substr(getenv('SITE_ORIGIN'), strlen('http://'));
require $argv[1] . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$ids = ['admin' => wp_install('Millbrook Allotments', 'admin', 'admin@example.test', false, '', 'mill-brook-admin-1')['user_id']];
wp_set_current_user($ids['admin']);
foreach ([1, 2, 3] as $sample) wp_delete_post($sample, true);
update_option('blogdescription', 'Plots by the river');
update_option('permalink_structure', '');
update_option('wp_page_for_privacy_policy', 0);
wp_update_user(['ID' => $ids['admin'], 'display_name' => 'Alex Fenn', 'first_name' => 'Alex', 'last_name' => 'Fenn', 'user_url' => '']);

$users = [
    'nadia' => ['bean-pole-52', 'Nadia', 'Karim', 'editor'],
    'creyes' => ['leek-row-18', 'Colin', 'Reyes', 'author'],
    'cbright' => ['pea-shoot-77', 'Colin', 'Bright', 'subscriber'],
    'ingrid' => ['kale-bed-30', 'Ingrid', 'Solberg', 'author'],
    'omar' => ['plum-tree-64', 'Omar', 'Haddad', 'contributor'],
];
foreach ($users as $login => [$password, $first, $last, $role]) {
    $ids[$login] = wp_insert_user([
        'user_login' => $login, 'user_pass' => $password, 'user_email' => "$login@example.test",
        'first_name' => $first, 'last_name' => $last, 'display_name' => "$first $last", 'role' => $role,
    ]);
}
// They have used the site before, and closed its welcomes.
foreach ($ids as $id) {
    update_user_meta($id, 'show_welcome_panel', 0);
    update_user_meta($id, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => gmdate('c')]);
}

$categories = [];
foreach (['Advice', 'Events', 'Notices'] as $name) $categories[$name] = wp_insert_term($name, 'category')['term_id'];

// id, status, author, category (a page has none), title, text
$posts = [
    [101, 'publish', 'ingrid', 'Advice', 'Keeping slugs off your lettuce', 'Water in the morning, and lay wool pellets around each plant.'],
    [102, 'publish', 'creyes', 'Advice', 'Starting a compost heap', 'Mix green and brown waste, and keep it damp.'],
    [103, 'publish', 'nadia', 'Notices', 'New water butts by the gate', 'Four butts now collect rain from the shed roof.'],
    [104, 'publish', 'creyes', 'Advice', 'Pruning apple trees', 'Cut in winter, and take out crossing branches first.'],
    [105, 'publish', 'admin', 'Events', 'Spring plant sale', 'Bring spare seedlings to the shed.'],
    [106, 'publish', 'ingrid', 'Advice', 'When to turn your compost', 'Turn it once the middle has cooled.'],
    [107, 'publish', 'nadia', 'Notices', 'Bonfire rules', 'No fires before six in the evening.'],
    [108, 'publish', 'admin', 'Events', 'Harvest supper', 'Every plot brings one dish.'],
    [109, 'publish', 'nadia', 'Notices', 'Car park resurfacing', 'Use the lane for one week.'],
    [110, 'draft', 'omar', 'Advice', 'Growing garlic', 'Plant the cloves in autumn.'],
    [111, 'draft', 'creyes', 'Advice', 'Saving tomato seed', 'Ferment the pulp for three days.'],
    [112, 'draft', 'nadia', 'Notices', 'Hedge cutting', 'Dates to follow.'],
    [113, 'draft', 'ingrid', 'Events', 'Pumpkin contest', 'Judges wanted.'],
    [201, 'publish', 'admin', null, 'About us', 'Sixty plots beside the river.'],
    [202, 'publish', 'admin', null, 'Contact', 'Write to committee@example.test.'],
    [203, 'publish', 'nadia', null, 'Open day 2023', 'Gates open at ten.'],
    [204, 'publish', 'nadia', null, 'Open day 2024', 'Gates open at eleven.'],
    [205, 'private', 'admin', null, 'Plot rents', 'A full plot costs 86 pounds a year, and a half plot costs 47.'],
    [206, 'publish', 'admin', null, 'Site rules', 'Keep the paths clear, and dogs on a lead.'],
];
foreach ($posts as $index => [$id, $status, $author, $category, $title, $text]) {
    wp_insert_post([
        'import_id' => $id, 'post_type' => $category ? 'post' : 'page', 'post_status' => $status,
        'post_author' => $ids[$author], 'post_category' => $category ? [$categories[$category]] : [],
        'post_title' => $title, 'post_content' => "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->",
        'post_date' => gmdate('Y-m-d H:i:s', strtotime('2024-02-05 09:00') + $index * 9 * DAY_IN_SECONDS),
    ], true);
}

// post, approved, author, text; their ids count from 2
$comments = [
    [103, 0, 'Hanna Voss', 'Could we have one at the far end too?'],
    [101, 1, 'Peter Lund', 'Copper tape worked for me.'],
    [105, 1, 'Hanna Voss', 'I will bring courgettes.'],
    [107, 0, 'Greg Tull', 'Six is far too late in winter.'],
    [104, 1, 'Mina Cho', 'Does this hold for pears?'],
    [108, 1, 'Peter Lund', 'Is there an oven in the shed?'],
    [109, 0, 'Sam Okoro', 'Which week is it?'],
    [102, 1, 'Mina Cho', 'Can I add eggshells?'],
];
foreach ($comments as $index => [$post, $approved, $author, $text]) {
    wp_insert_comment([
        'comment_post_ID' => $post, 'comment_approved' => $approved, 'comment_author' => $author,
        'comment_author_email' => strtolower(strtok($author, ' ')) . '@example.test', 'comment_content' => $text,
        'comment_date' => '2024-08-' . (10 + $index) . ' 12:00:00',
    ]);
}
// The database is about to be killed.
$wpdb->query('FLUSH TABLES');
