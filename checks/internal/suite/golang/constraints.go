package golang

import (
	"go/build/constraint"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var platforms = strings.Fields(`aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris
	wasip1 windows zos 386 amd64 arm arm64 loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x wasm`)

// unsetTags are by convention never set.
var unsetTags = []string{"ignore", "never", "none", "skip", "disabled", "false"}

// newestRelease is far enough ahead that only a tag meant never to hold passes it.
const newestRelease = 50

// constraints lowers the file's build constraints, its name's included, to skips.
func (l *lowerer) constraints(name string) []*tree.Node {
	var skips []*tree.Node
	parts := strings.Split(strings.TrimSuffix(path.Base(name), "_test.go"), "_")
	if last := parts[len(parts)-1]; len(parts) > 1 && slices.Contains(platforms, last) {
		skips = append(skips, tree.If(tree.Not(tag(last)), tree.Skip(), nil))
	}
	var found *tree.Node
	for _, group := range l.syntax.Comments {
		if group.Pos() > l.syntax.Package {
			break
		}
		for _, comment := range group.List {
			expression, err := constraint.Parse(comment.Text)
			if err == nil && (found == nil || constraint.IsGoBuild(comment.Text)) {
				found = tree.If(tree.Not(condition(expression)), tree.Skip().At(l.span(comment)), nil)
			}
		}
	}
	return append(skips, found)
}

func condition(expression constraint.Expr) *tree.Node {
	switch e := expression.(type) {
	case *constraint.NotExpr:
		if strings.HasPrefix(e.X.String(), "go1.") {
			return tree.Not(tree.Op("tag", tree.String(e.X.String()))) // An older release may be in use.
		}
		return tree.Not(condition(e.X))
	case *constraint.AndExpr:
		return tree.Op("&&", condition(e.X), condition(e.Y))
	case *constraint.OrExpr:
		return tree.Op("||", condition(e.X), condition(e.Y))
	default:
		return tag(e.String())
	}
}

func tag(name string) *tree.Node {
	if minor, isRelease := strings.CutPrefix(name, "go1."); isRelease {
		if release, err := strconv.Atoi(minor); err == nil {
			return tree.Bool(release < newestRelease)
		}
	}
	if slices.Contains(unsetTags, name) {
		return tree.Bool(false)
	}
	return tree.Op("tag", tree.String(name))
}
