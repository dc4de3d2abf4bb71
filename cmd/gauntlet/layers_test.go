package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gauntlet-gate/gauntlet/"

// layers is the table in docs/architecture.md. A pattern covers the packages
// below it too, and the last match wins.
var layers = [][]string{
	{"cmd/gauntlet"},
	{"cmd/internal/*"},
	{"cmd/internal/round"},
	{"cmd/internal/github", "cmd/internal/render", "cmd/internal/packet", "cmd/internal/output"},
	{"checks"},
	{"checks/*"},
	{"checks/internal"},
	{"gate/git", "gate/agent"},
	{"gate/shell"},
	{"gate/contract", "gate/ledger", "gate/redact"},
}

const layerOfChecks = 5

// place gives a package's layer, and the package at the top of its group.
func place(pkg string) (layer int, group string) {
	if pkg == "gate" {
		return len(layers), pkg
	}
	layer = -1
	for i, patterns := range layers {
		for dir := pkg; dir != "."; dir = path.Dir(dir) {
			if slices.ContainsFunc(patterns, func(p string) bool { matched, _ := path.Match(p, dir); return matched }) {
				layer, group = i, dir
			}
		}
	}
	return layer, group
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], module)
		from, fromGroup := place(pkg)
		if from < 0 {
			t.Errorf("%s is in no layer; add it here and to docs/architecture.md", pkg)
		}
		for _, imported := range fields[1:] {
			name, ours := strings.CutPrefix(imported, module)
			to, toGroup := place(name)
			switch {
			case pkg == "gate" && slices.Contains([]string{"os", "os/exec", "net", "net/http", "io/fs"}, name):
				t.Errorf("gate does no I/O, but imports %s", name)
			case ours && to < from:
				t.Errorf("%s imports %s, which is above it", pkg, name)
			case ours && from == layerOfChecks && to == from && fromGroup != toGroup:
				t.Errorf("%s imports %s, but no check may import another", pkg, name)
			}
		}
	}
}
