package action

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// deepening is how much history each further fetch asks for.
var deepening = []string{"--deepen=32", "--deepen=512", "--unshallow"}

// checkout is the repository that actions/checkout left: by default one commit,
// with no history.
type checkout struct {
	repo *git.Repo
	// remote is repo with the token, which only git's own fetches see.
	remote *git.Repo
	token  string
}

func openCheckout(ctx context.Context, dir, serverURL, token string) (checkout, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return checkout{}, fmt.Errorf("there is no checkout to judge; put actions/checkout before this step, and check `working-directory`: %w", err)
	}
	c := checkout{repo: repo, remote: repo, token: token}
	if token != "" {
		header := "AUTHORIZATION: basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
		// The empty value drops a persisted header: GitHub refuses two.
		c.remote = repo.WithEnv(gitConfig("http."+serverURL+"/.extraheader", "", header)...)
	}
	return c, nil
}

// gitConfig returns the variables that add values of one key to the settings
// which git already gets from the environment.
func gitConfig(key string, values ...string) []string {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // Unset means none.
	var variables []string
	for _, value := range values {
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value))
		count++
	}
	return append(variables, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// obtain fetches a commit unless it is present.
func (c checkout) obtain(ctx context.Context, commit string) error {
	if _, err := c.repo.Resolve(ctx, commit); err == nil {
		return nil
	}
	if len(c.cutOff(ctx)) == 0 {
		return c.fetch(ctx, "--no-tags", commit) // A depth would make a full clone shallow.
	}
	return c.fetch(ctx, "--depth=1", commit)
}

// connect fetches history until every commit of head's own is present, and
// with them the merge base.
func (c checkout) connect(ctx context.Context, base, head string) error {
	for _, commit := range []string{head, base} {
		if err := c.obtain(ctx, commit); err != nil {
			return err
		}
	}
	for _, depth := range deepening {
		own, err := c.repo.Run(ctx, "rev-list", head, "^"+base)
		if err != nil || !slices.ContainsFunc(c.cutOff(ctx), func(commit string) bool { return strings.Contains(own, commit) }) {
			return err
		}
		if err := c.fetch(ctx, depth, head, base); err != nil {
			return err
		}
	}
	return nil
}

// cutOff lists the commits whose parents a shallow clone hides.
func (c checkout) cutOff(ctx context.Context) []string {
	name, _ := c.repo.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "shallow")
	list, _ := os.ReadFile(name) // A full clone has no such file.
	return strings.Fields(string(list))
}

func (c checkout) fetch(ctx context.Context, option string, commits ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head", option, "origin"}
	if _, err := c.remote.Run(ctx, append(args, commits...)...); err != nil {
		return fmt.Errorf("cannot fetch the history of %.12s; give the job `contents: read`, or check out with `fetch-depth: 0`: %w", commits[0], err)
	}
	return nil
}

// parents reads the commit itself, since git hides a cut-off commit's parents.
func (c checkout) parents(ctx context.Context, commit string) []string {
	text, _ := c.repo.Run(ctx, "cat-file", "commit", commit) // An absent commit has none.
	header, _, _ := strings.Cut(text, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents
}

// origin names the remote. A repository that has none holds its branches itself.
func (c checkout) origin(ctx context.Context) string {
	if _, err := c.repo.Run(ctx, "remote", "get-url", "origin"); err != nil {
		return "."
	}
	return "origin"
}

// defaultBranch is the remote's, or else the one that GitHub gives a new repository.
func (c checkout) defaultBranch(ctx context.Context) string {
	listing, _ := c.remote.Run(ctx, "ls-remote", "--symref", "origin", "HEAD") // Asking for its tip reports a failure.
	first, _, _ := strings.Cut(listing, "\t")
	if branch, ok := strings.CutPrefix(first, "ref: refs/heads/"); ok {
		return branch
	}
	return "main"
}

// remoteRefs maps the remote's refs that match a pattern to their commits.
func (c checkout) remoteRefs(ctx context.Context, pattern string) (map[string]string, error) {
	listing, err := c.remote.Run(ctx, "ls-remote", c.origin(ctx), pattern)
	refs := map[string]string{}
	for line := range strings.SplitSeq(listing, "\n") {
		if commit, ref, ok := strings.Cut(line, "\t"); ok {
			refs[ref] = commit
		}
	}
	return refs, err
}

// tip is the commit that a branch of the remote is at now.
func (c checkout) tip(ctx context.Context, branch string) (string, error) {
	ref := "refs/heads/" + branch
	refs, err := c.remoteRefs(ctx, ref)
	if err != nil {
		return "", fmt.Errorf("cannot find the branch %q; give the job `contents: read`: %w", branch, err)
	}
	if refs[ref] == "" {
		return "", fmt.Errorf("the remote has no branch %q to compare with", branch)
	}
	return refs[ref], nil
}

type commit struct{ id, subject string }

// mainline lists what head adds to base along first parents, newest first.
func (c checkout) mainline(ctx context.Context, base, head string) ([]commit, error) {
	listing, err := c.repo.Run(ctx, "rev-list", "--first-parent", "--no-commit-header", "--format=%H %s", head, "^"+base)
	var commits []commit
	for line := range strings.SplitSeq(listing, "\n") {
		if id, subject, ok := strings.Cut(line, " "); ok {
			commits = append(commits, commit{id, subject})
		}
	}
	return commits, err
}
