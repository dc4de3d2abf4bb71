package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestTheWorkingTreeIsReadAndLeftAlone(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(files{".gitignore": "*.log", "edited": "1", "gone": "2", "staged": "3", "out/tracked": "4"})
	repo.Write(files{"staged": "in the index"})
	repo.Git("add", "staged")
	repo.Write(files{"edited": "5", "staged": "on disk", "untracked": "6", "x.log": "", "out/report": "", "out/tracked": "7"})
	succeed(t, os.Remove(filepath.Join(repo.Dir, "gone")))
	state := func() string { return repo.Git("status", "--porcelain") + repo.Git("count-objects") }
	before := state()

	change, err := compare(t, repo.Dir, "", "", filepath.Join(repo.Dir, "out"))
	succeed(t, err)
	equal(t, changed(change), "edited>edited gone> out/tracked>out/tracked staged>staged >untracked")
	equal(t, read(t, change.After, "staged"), "on disk")
	equal(t, change.Uncommitted, true)
	equal(t, state(), before)
}

func TestAnExcludedFolderMayBeNamedThroughALink(t *testing.T) {
	repo, link := gittest.New(t), filepath.Join(t.TempDir(), "link")
	repo.Commit(nil)
	repo.Write(files{"out/report": ""})
	succeed(t, os.Symlink(repo.Dir, link))
	change, err := compare(t, link, "", "", filepath.Join(link, "out"))
	succeed(t, err)
	equal(t, changed(change), "")
}

func TestUnchangedMarksHideNoEdit(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(files{"assumed": "1", "skipped": "2", "sparse": "3"})
	repo.Git("update-index", "--assume-unchanged", "assumed")
	repo.Git("update-index", "--skip-worktree", "skipped", "sparse")
	repo.Write(files{"assumed": "edited", "skipped": "edited too"})
	succeed(t, os.Remove(filepath.Join(repo.Dir, "sparse")))
	equal(t, changed(repo.Compare("", "")), "assumed>assumed skipped>skipped")
}

func TestAFileAndAFolderMaySwapPlaces(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(files{"a": "1", "b/c": "2"})
	succeed(t, os.Remove(filepath.Join(repo.Dir, "a")), os.RemoveAll(filepath.Join(repo.Dir, "b")))
	repo.Write(files{"a/d": "3", "b": "4"})
	equal(t, changed(repo.Compare("", "")), "a> >a/d >b b/c>")
}

func TestAnUntrackedRepositoryInsideIsNoObstacle(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(nil)
	repo.Git("init", "--quiet", "empty")
	repo.Git("clone", "--quiet", ".", "clone")
	repo.Write(files{"empty/file": "", "mine": ""})
	equal(t, changed(repo.Compare("", "")), ">mine")
}

func TestALinkedWorktreeInTheMiddleOfAMerge(t *testing.T) {
	repo, linked := diverged(t), filepath.Join(t.TempDir(), "with:colon é")
	repo.Git("clone", "--quiet", ".", linked+"-origin")
	repo.Dir = linked + "-origin"
	repo.Git("worktree", "add", "--quiet", "-b", "other", linked, "origin/main")
	repo.Dir = linked
	repo.Commit(files{"a": "3"})
	merge := exec.CommandContext(t.Context(), "git", "-C", linked, "-c", "user.name=t", "-c", "user.email=t@example.invalid", "merge", "work")
	if merge.Run() == nil {
		t.Fatal("the merge had no conflict")
	}
	repo.Write(files{"a": "resolved"})
	equal(t, read(t, repo.Compare("origin/main", "").After, "a"), "resolved")
}

func TestAScratchTreeIsARepositoryOfItsOwn(t *testing.T) {
	origin, repo := diverged(t), gittest.New(t)
	repo.Git("fetch", "--quiet", "--depth=1", "file://"+origin.Dir, "work")
	repo.Git("reset", "--quiet", "--hard", "FETCH_HEAD")
	repo.Write(files{"uncommitted": "u"})
	change := repo.Compare("", "")
	scratch, err := change.Checkout(t.Context(), change.Head, change.After)
	succeed(t, err)

	home := repo.Dir
	repo.Dir = scratch.Path
	equal(t, repo.Git("status", "--porcelain")+" "+repo.Git("log", "--format=%H"), "A  uncommitted "+change.Head)
	repo.Commit(files{"locked/file": ""})
	succeed(t, os.Chmod(filepath.Join(scratch.Path, "locked"), 0o500))
	repo.Dir = home
	equal(t, repo.Git("rev-parse", "HEAD"), change.Head)

	scratch.Remove()
	_, err = os.Stat(filepath.Dir(scratch.Path))
	equal(t, os.IsNotExist(err), true)
}

func TestOnlyAbandonedScratchFoldersAreSweptUp(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	live, err := git.NewTempDir()
	succeed(t, err)
	defer live.Remove()
	abandoned := filepath.Join(temp, "gauntlet-scratch-1")
	succeed(t, os.MkdirAll(filepath.Join(abandoned, "work"), 0o755), os.WriteFile(filepath.Join(abandoned, "owned"), nil, 0o600))

	next, err := git.NewTempDir()
	succeed(t, err)
	defer next.Remove()
	_, liveErr := os.Stat(live.Path)
	_, abandonedErr := os.Stat(abandoned)
	equal(t, []bool{liveErr == nil, os.IsNotExist(abandonedErr)}, []bool{true, true})
}
