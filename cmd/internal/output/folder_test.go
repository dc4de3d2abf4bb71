package output_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *output.Folder {
	t.Helper()
	folder, err := output.Open(t.Context(), dir, io.Discard)
	must(t, err)
	t.Cleanup(folder.Close)
	return folder
}

func TestOnlyOurOwnFolderIsClearedAndIgnored(t *testing.T) {
	ours := open(t, filepath.Join(t.TempDir(), "new"))
	must(t, ours.Write("evidence/old.log", nil))
	must(t, ours.ResetEvidence())
	if _, err := ours.Read("evidence/old.log"); err == nil {
		t.Error("old evidence outlived the reset")
	}

	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "evidence"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "evidence", "thesis.txt"), nil, 0o644))
	theirs := open(t, dir)
	must(t, theirs.ResetEvidence())
	if _, err := theirs.Read("evidence/thesis.txt"); err != nil {
		t.Errorf("the user's file was lost: %v", err)
	}
	if _, err := theirs.Read(".gitignore"); err == nil {
		t.Error("the user's folder was hidden from git")
	}
}

func TestWritesDoNotFollowLinksOut(t *testing.T) {
	folder, elsewhere := open(t, t.TempDir()), t.TempDir()
	must(t, os.Symlink(elsewhere, filepath.Join(folder.Path, "ledgers")))
	if err := folder.SaveLedger("main", ledger.Ledger{}); err == nil {
		t.Error("the ledger was written through a link")
	}
	if entries, _ := os.ReadDir(elsewhere); len(entries) > 0 {
		t.Errorf("wrote %v outside the folder", entries)
	}
}

// cancelOnWrite gives up as soon as a run says that it is waiting.
type cancelOnWrite context.CancelFunc

func (c cancelOnWrite) Write(p []byte) (int, error) {
	c()
	return len(p), nil
}

func TestASecondRunWaits(t *testing.T) {
	first := open(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := output.Open(ctx, first.Path, cancelOnWrite(cancel)); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a wait", err)
	}
	first.Close()
	open(t, first.Path)
}

func TestLedgersAreKeptPerBranchAndNeverLost(t *testing.T) {
	folder := open(t, t.TempDir())
	history, _ := ledger.Ledger{PerTree: true}.Record(gate.Report{Verdict: gate.VerdictPass})
	must(t, folder.SaveLedger("fix/one", history))
	for branch, want := range map[string]int{"fix/one": 1, "fix/One": 0, "": 0} {
		if got, _, err := folder.Ledger(branch); err != nil || len(got.Rounds) != want {
			t.Errorf("branch %q: %d rounds, %v; want %d", branch, len(got.Rounds), err, want)
		}
	}

	stored, _ := filepath.Glob(filepath.Join(folder.Path, "ledgers", "*.json"))
	must(t, os.WriteFile(stored[0], []byte(`{"version":99}`), 0o644))
	if _, _, err := folder.Ledger("fix/one"); !errors.Is(err, ledger.ErrNewer) {
		t.Errorf("a newer ledger gave %v", err)
	}

	must(t, os.WriteFile(stored[0], []byte("torn"), 0o644))
	_, note, err := folder.Ledger("fix/one")
	must(t, err)
	aside, _ := filepath.Glob(stored[0] + ".damaged-*")
	if len(aside) != 1 || !strings.Contains(note, filepath.Base(aside[0])) {
		t.Fatalf("kept %v, and said %q", aside, note)
	}
	if kept, _ := os.ReadFile(aside[0]); string(kept) != "torn" {
		t.Errorf("kept %q", kept)
	}
}
