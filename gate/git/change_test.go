package git_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

type files = gittest.Files

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func changed(change *git.Change) string {
	var all []string
	for _, file := range change.Files {
		all = append(all, file.Old.Path+">"+file.New.Path)
	}
	return strings.Join(all, " ")
}

func read(t *testing.T, tree *git.Tree, name string) string {
	t.Helper()
	content, err := tree.Read(name)
	succeed(t, err)
	return string(content)
}

func compare(t *testing.T, dir, base, head string, exclude ...string) (*git.Change, error) {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		return nil, err
	}
	change, err := repo.Compare(t.Context(), base, head, exclude...)
	if err == nil {
		t.Cleanup(change.Close)
	}
	return change, err
}

// diverged has two commits on the branch work, and one more on main.
func diverged(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	repo.Commit(files{"a": "1"})
	repo.Git("branch", "work")
	repo.Commit(files{"theirs": "t"})
	repo.Git("checkout", "--quiet", "work")
	repo.Commit(files{"a": "2"})
	repo.Commit(files{"sub/mine": "m"})
	return repo
}

func TestTheDiffStartsAtTheMergeBaseOfTheDefaultBranch(t *testing.T) {
	repo := diverged(t)
	change, err := compare(t, filepath.Join(repo.Dir, "sub"), "", "")
	succeed(t, err)
	equal(t, changed(change), "a>a >sub/mine")
	equal(t, read(t, change.Standing, "theirs")+read(t, change.Before, "a")+read(t, change.After, "a"), "t12")
	equal(t, change.Uncommitted, false)
	commits, err := change.Commits(t.Context())
	succeed(t, err)
	equal(t, commits, []string{repo.Git("rev-parse", "HEAD~1"), change.Head})
	equal(t, []string{change.Repo.Branch(t.Context(), ""), change.Repo.Branch(t.Context(), change.Head)}, []string{"work", ""})
}

func TestABareRepository(t *testing.T) {
	repo, bare := diverged(t), t.TempDir()
	repo.Git("checkout", "--quiet", "main")
	repo.Git("clone", "--quiet", "--bare", ".", bare)
	change, err := compare(t, bare, "", "work")
	succeed(t, err)
	equal(t, changed(change)+change.Repo.Root(), "a>a >sub/mine")
	found, err := change.After.Search(t.Context(), []string{"m"})
	succeed(t, err)
	equal(t, found, []string{"sub/mine"})
}

func TestWhatCannotBeComparedNamesTheCure(t *testing.T) {
	repo, shallow := diverged(t), t.TempDir()
	repo.Git("clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+repo.Dir, shallow)
	repo.Git("checkout", "--quiet", "--orphan", "alone")
	repo.Commit(files{"b": ""})
	nameless := gittest.New(t)
	nameless.Commit(nil)
	nameless.Git("branch", "--move", "one")
	nameless.Git("branch", "two")
	for want, c := range map[string][3]string{
		"git fetch --unshallow":          {shallow, "origin/main", "HEAD"},
		"share no history":               {repo.Dir, "main", ""},
		`"nope" is not a commit`:         {repo.Dir, "nope", ""},
		`"--all" is not a commit`:        {repo.Dir, "main", "--all"},
		"name it with --base":            {nameless.Dir, "", ""},
		"not in a usable git repository": {t.TempDir(), "", ""},
	} {
		if _, err := compare(t, c[0], c[1], c[2]); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBeforeAndAtTheFirstCommit(t *testing.T) {
	repo := gittest.New(t)
	equal(t, changed(repo.Compare("", "")), "")
	repo.Write(files{"a": "1"})
	change := repo.Compare("", "")
	equal(t, changed(change)+change.Head+change.Base, ">a")
	equal(t, change.Uncommitted, true)
	repo.Commit(nil)
	equal(t, changed(repo.Compare("", "")), "")
}

func TestOddNamesSurvive(t *testing.T) {
	names := []string{"-rf", ":(top)x", "a b/\"q\"", "back\\slash", "new\nline", "star*", "tab\t", "日本"}
	repo := gittest.New(t)
	repo.Commit(nil)
	for _, name := range names {
		repo.Write(files{name: "word " + name})
	}
	change := repo.Compare("", "")
	equal(t, changed(change), ">"+strings.Join(names, " >"))
	listed, listErr := change.After.Paths(t.Context())
	found, searchErr := change.After.Search(t.Context(), []string{"word"})
	succeed(t, listErr, searchErr)
	equal(t, listed, names)
	equal(t, found, names)
	for _, name := range names {
		equal(t, read(t, change.After, name), "word "+name)
	}
}

func TestReadingATree(t *testing.T) {
	moved := strings.Repeat("a line\n", 20)
	repo := gittest.New(t)
	repo.Commit(files{"old": moved})
	repo.Git("mv", "old", "new")
	succeed(t, os.Symlink("d/f", filepath.Join(repo.Dir, "link")))
	repo.Commit(files{"d/f": "x", "big": strings.Repeat("0", 16<<20+1)})
	change := repo.Compare("HEAD~1", "HEAD")
	equal(t, changed(change), ">big >d/f >link old>new")

	_, err := change.After.Read("big")
	equal(t, errors.Is(err, git.ErrTooLarge), true)
	equal(t, read(t, change.After, "link")+read(t, change.After, "./d/f"), "d/fx")
	for _, name := range []string{"old", "d", "d/f/g", "../new"} {
		_, err := change.After.Read(name)
		equal(t, errors.Is(err, fs.ErrNotExist), true)
	}
	entries, err := change.After.List("d")
	succeed(t, err)
	equal(t, entries, []git.Entry{{Path: "d/f", Kind: git.Regular, ID: repo.Git("rev-parse", "HEAD:d/f")}})
}

func TestReplacementRefsCannotHideAChange(t *testing.T) {
	repo := diverged(t)
	repo.Git("replace", repo.Git("rev-parse", "HEAD:a"), repo.Git("rev-parse", "main:a"))
	equal(t, read(t, repo.Compare("main", "HEAD").After, "a"), "2")
}
