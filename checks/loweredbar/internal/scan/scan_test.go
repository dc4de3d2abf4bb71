package scan_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// echo reports each side of each file that it is given, and fails on request.
func echo(ctx context.Context, in *scan.Input) ([]gate.Finding, error) {
	found, err := scan.Map(ctx, in.Files, func(file git.File) (findings []gate.Finding, err error) {
		before, errBefore := in.Before(file)
		after, errAfter := in.After(file)
		switch string(after) {
		case "fail\n":
			return nil, errors.New("asked to fail")
		case "panic\n":
			panic("asked to panic")
		}
		if before != nil {
			findings = append(findings, gate.Finding{Rule: "old", Path: file.Old.Path, Blocking: true})
		}
		if after != nil {
			findings = append(findings, gate.Finding{Rule: "new", Path: file.New.Path, Blocking: true})
		}
		return findings, errors.Join(errBefore, errAfter)
	})
	return slices.Concat(found...), err
}

func TestALinkCannotDisguiseCode(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"notes.txt": "disguised", "plain.py": "plain"})
	want := map[string]string{"conftest.py": "disguised", "alias.py": "", "outside.py": ""}
	for link, target := range map[string]string{"conftest.py": "notes.txt", "alias.py": "plain.py", "outside.py": "../notes.txt"} {
		if err := os.Symlink(target, filepath.Join(repo.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	in, err := scan.NewInput(repo.Compare("HEAD", ""), contract.Settings{})
	if err != nil || len(in.Files) != len(want) {
		t.Fatalf("got %v, %v", in, err)
	}
	for _, file := range in.Files {
		if text, err := in.After(file); err != nil || string(text) != want[file.Path()] {
			t.Errorf("%s reads as %q, %v", file.Path(), text, err)
		}
	}
}

func TestRun(t *testing.T) {
	scantest.Run(t, "testdata", scan.Scanner{Name: "files", Scan: echo})
}
