package scan_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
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

func TestRun(t *testing.T) {
	scantest.Run(t, "testdata", scan.Scanner{Name: "files", Scan: echo})
}
