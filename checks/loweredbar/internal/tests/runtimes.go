package tests

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// These find the minor number of the oldest release that a manifest allows.
var (
	oldestGo     = regexp.MustCompile(`(?m)^go 1\.(\d+)`)
	oldestPython = regexp.MustCompile(`(?m)^\s*(?:requires-python|python_requires|python)\s*=\s*["']?(?:>=|\^|~=)\s*3\.(\d+)`)
)

// wentWithItsRuntime reports whether a test that is gone ran only on releases of
// its language that the project no longer supports.
func (c *comparison) wentWithItsRuntime(a *account) bool {
	return a.After == nil && slices.ContainsFunc(reasons(a.Before.Skips), func(reason *suite.Value) bool {
		if minor, isRelease := strings.CutPrefix(headOf(reason.Arg(0)), "go1."); reason.IsOp("tag") && isRelease {
			return c.requires(minor, oldestGo, "go.mod")
		}
		version := reason.Arg(1)
		return (reason.IsOp(">=") || reason.IsOp(">")) && headOf(reason.Arg(0)) == "version_info" && version.Is(tree.KindList) && len(version.Args) == 2 &&
			version.Args[0].Text == "3" && c.requires(version.Args[1].Text, oldestPython, "pyproject.toml", "setup.cfg", "setup.py")
	})
}

// requires reports whether a manifest of the head allows no release before a minor one.
func (c *comparison) requires(minor string, oldest *regexp.Regexp, manifests ...string) bool {
	wanted, err := strconv.Atoi(minor)
	return err == nil && slices.ContainsFunc(manifests, func(name string) bool {
		found := oldest.FindSubmatch(c.text(c.input.Change.After, name))
		if found == nil {
			return false
		}
		least, err := strconv.Atoi(string(found[1]))
		return err == nil && least >= wanted
	})
}
