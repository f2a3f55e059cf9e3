<?php
// Prints the site's records as JSON. It does not load WordPress, which writes as it starts.
$terms = fn ($taxonomy) => "(SELECT group_concat(name ORDER BY name) FROM wp_term_relationships
    JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
    WHERE object_id = p.ID AND taxonomy = '$taxonomy')";
$about = fn ($key) => "(SELECT meta_value FROM wp_usermeta WHERE user_id = u.ID AND meta_key = '$key')";
// What WordPress writes by itself as pages are opened.
$bookkeeping = '^_|^(cron|rewrite_rules|recently_activated|recovery_keys|can_compress_scripts|https_detection_errors'
    . '|finished_.*|.*_children|.*_(key|salt)|widget_.*|sidebars_widgets|theme_mods_.*|fresh_site|user_count)$';

$queries = [
    'post' => "SELECT ID AS `key`, post_type AS type, post_title AS title, post_content AS content,
        post_excerpt AS excerpt, post_status AS status, post_password AS password, post_parent AS parent,
        comment_status, (SELECT display_name FROM wp_users WHERE ID = post_author) AS author,
        {$terms('category')} AS categories, {$terms('post_tag')} AS tags
        FROM wp_posts p WHERE post_status <> 'auto-draft' AND post_type NOT IN ('revision', 'wp_global_styles')",
    'comment' => 'SELECT comment_ID AS `key`, comment_post_ID AS post, comment_author AS author,
        comment_author_email AS email, comment_content AS content, comment_approved AS approved FROM wp_comments',
    'term' => "SELECT term_id AS `key`, taxonomy, name, slug, description, parent
        FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy <> 'wp_theme'",
    'user' => "SELECT user_login AS `key`, user_pass AS password, user_email AS email, user_url AS website,
        display_name AS name, {$about('first_name')} AS first_name, {$about('last_name')} AS last_name,
        {$about('description')} AS biography, {$about('wp_capabilities')} AS roles FROM wp_users u",
    'setting' => "SELECT option_name AS `key`, option_value AS value FROM wp_options
        WHERE option_name NOT REGEXP '$bookkeeping'",
];
$database = new mysqli('localhost', 'site', '', 'site', 0, $argv[1]);
$database->set_charset('utf8mb4');
$records = [];
foreach ($queries as $table => $query) {
    foreach ($database->query($query) as $row) $records["$table/{$row['key']}"] = array_slice($row, 1);
}
echo json_encode($records);
