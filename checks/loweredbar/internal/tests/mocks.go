package tests

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// judgeMocks reports a new stand-in for the very thing that a test checks.
func (c *comparison) judgeMocks(a *account) {
	for _, mock := range a.After.Mocks {
		isOld := slices.ContainsFunc(a.Before.Mocks, func(old suite.Mock) bool {
			return old.Name == mock.Name && mock.Name != "" || old.Name == "" && old.Module != "" && sameModule(old.Module, mock.Module)
		})
		if isOld {
			continue
		}
		for _, e := range a.entries {
			if e.heir != nil && e.heir.test == a.After && computes(e.heir.check.Subject, mock) && (computes(e.check.Subject, mock) || headOf(e.heir.check.Subject) == mock.Name) {
				c.reportMock(a, e, mock)
				break
			}
		}
	}
}

func sameModule(a, b string) bool {
	return subject.Stem(strings.ReplaceAll(path.Base(a), ".", "_")) == subject.Stem(strings.ReplaceAll(path.Base(b), ".", "_"))
}

// computes reports whether a subject is the result of a mocked function.
func computes(v *suite.Value, mock suite.Mock) bool {
	for ; v != nil; v = ownerOf(v) {
		if !v.Is(tree.KindCall) {
			continue
		}
		callee := v.Args[0]
		if mock.Name != "" && callee.Text == mock.Name || mock.Name == "" && callee.Module != "" && sameModule(callee.Module, mock.Module) {
			return true
		}
	}
	return false
}
