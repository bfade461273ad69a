//go:build unix

package testapps

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os/user"
	"path/filepath"
)

const wordPressShare = "/usr/share/wordpress"

const wordPressConfig = `<?php
define('DB_NAME', 'wp');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:%s');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', 'http://' . ($_SERVER['HTTP_HOST'] ?? '%s'));
define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
`

// wordPressInstall takes the user and the password. It sends no mail, and links to no avatars, which are on another site.
const wordPressInstall = `<?php
define('WP_INSTALLING', true);
function wp_mail() { return true; }
require __DIR__ . '/site/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Notes', $argv[1], $argv[1] . '@example.test', false, '', $argv[2]);
update_option('show_avatars', 0);
wp_delete_post(1, true);
`

const wordPressPosts = `<?php
require __DIR__ . '/site/wp-load.php';
$posts = get_posts(['post_type' => ['post', 'attachment'], 'post_status' => 'any', 'numberposts' => -1, 'orderby' => 'ID', 'order' => 'ASC']);
echo json_encode(array_map(fn($post) => [
  'ID' => $post->ID, 'Parent' => $post->post_parent, 'Type' => $post->post_type, 'Status' => $post->post_status,
  'Title' => $post->post_title, 'Content' => $post->post_content, 'File' => get_attached_file($post->ID) ?: '',
  'Categories' => wp_get_object_terms($post->ID, 'category', ['fields' => 'names']),
  'Tags' => wp_get_object_terms($post->ID, 'post_tag', ['fields' => 'names']),
], $posts));
`

// A WordPressApp is a running WordPress with one administrator and no posts.
type WordPressApp struct {
	URL      string // with no trailing slash; the editor is at /wp-admin/post-new.php
	User     string
	Password string
	site     *site
}

// A WordPressPost is a row of wp_posts, with its terms.
type WordPressPost struct {
	ID, Parent       int
	Type             string // post or attachment
	Status           string // such as publish or draft
	Title, Content   string
	File             string   // the path of an attachment
	Categories, Tags []string // sorted
}

// WordPress starts Debian's WordPress on PHP's own web server, with a MariaDB of its own, and stops both at cleanup.
func WordPress(t T) *WordPressApp {
	t.Helper()
	s := newSite(t, "wordpress")
	app := &WordPressApp{URL: "http://" + s.addr(), User: "u", Password: rand.Text(), site: s}

	socket, root, php := s.startMariaDB("wp"), filepath.Join(s.dir, "site"), s.onPath("php")
	// The package is full of links to Debian's shared libraries.
	s.run(s.command("cp", "-rL", s.installed(wordPressShare), root))
	s.write("site/wp-config.php", fmt.Sprintf(wordPressConfig, socket, s.addr()))
	s.write("posts.php", wordPressPosts)
	s.run(s.command(php, s.write("install.php", wordPressInstall), app.User, app.Password))

	server := s.command(php, "-d", "opcache.enable_cli=1", "-S", s.addr(), "-t", root)
	// The editor sends many requests at once, and WordPress some to itself.
	server.Env = append(server.Env, "PHP_CLI_SERVER_WORKERS=4")
	s.serve(server, app.URL+"/wp-login.php")
	return app
}

// startMariaDB starts a server that holds one empty database and opens no port, and returns its socket.
func (s *site) startMariaDB(database string) (socket string) {
	s.t.Helper()
	account, err := user.Current()
	s.check(err)
	socket = filepath.Join(s.dir, "db.sock")
	options := []string{"--no-defaults", "--datadir=" + s.mkdir("db"), "--user=" + account.Username, "--innodb-log-file-size=4M"}
	s.run(s.command(s.onPath("mariadb-install-db"), append(options, "--auth-root-authentication-method=normal", "--skip-test-db")...))
	s.start(s.command(s.installed("/usr/sbin/mariadbd"), append(options, "--skip-networking", "--socket="+socket)...), func() error {
		return s.command("mariadb", "--no-defaults", "--socket="+socket, "--user=root", "-e", "CREATE DATABASE "+database).Run()
	})
	return socket
}

// Posts returns the posts and attachments, oldest first, without automatic drafts and revisions.
func (a *WordPressApp) Posts() (posts []WordPressPost, err error) {
	out, err := a.site.command("php", "posts.php").Output()
	if err == nil {
		err = json.Unmarshal(out, &posts)
	}
	if err != nil {
		return nil, fmt.Errorf("reading wp_posts: %w\n%.500s", err, out)
	}
	return posts, nil
}
