package ci

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// This file holds what one step of a GitHub job carries over to the next.

var baseRevision = regexp.MustCompile(`^(refs/heads/)?(main|master)$|^\$\{\{ *github\.(base_ref|event\.pull_request\.base\.\w+) *\}\}$`)

// checkOut tells later steps whether they see the change, or only its base.
func (f frame) checkOut(inherited task.Step, node *document.Node) task.Step {
	const id = "sees the base"
	with := node.Get("with")
	if !strings.HasPrefix(node.Get("uses").Value(), "actions/checkout@") || with.Get("path") != nil || with.Get("repository") != nil {
		return inherited
	}
	inherited.Restrictions = slices.DeleteFunc(slices.Clone(inherited.Restrictions), func(r task.Restriction) bool { return r.ID == id })
	if ref := with.Get("ref"); baseRevision.MatchString(ref.Value()) {
		return restricted(inherited, task.Restriction{Place: placeOf(f.name, ref), ID: id, Reason: "now runs on the base branch, and not on the change", Total: true})
	}
	return inherited
}

var handedOn = regexp.MustCompile(`(?m)^echo +["']?([\w-]+)=(.*?)["']? *>> *"?\$\{?GITHUB_(ENV|OUTPUT)\b`)

// handOn gives later steps the variables and outputs that a script always sets.
func (f frame) handOn(inherited task.Step, script task.Place, id string) task.Step {
	for _, match := range handedOn.FindAllStringSubmatch(script.Text, -1) {
		switch name, value := match[1], match[2]; {
		case strings.ContainsAny(value, "$`"):
		case match[3] == "OUTPUT":
			f.values["steps."+id+".outputs."+name] = value
		default:
			inherited = withEnv(inherited, f.name, oneVariable(name, value, script.Line))
		}
	}
	return inherited
}
