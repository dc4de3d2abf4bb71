package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"gopkg.in/yaml.v3"
	"mvdan.cc/sh/v3/shell"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// eachNode visits the syntax of each page that is written by hand. The examples
// of docs/rules.md are run by the tests of their rules.
func eachNode(t *testing.T, visit func(t *testing.T, page string, source []byte, node ast.Node)) {
	pages, err := filepath.Glob(repositoryRoot + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range append(pages, repositoryRoot+"/README.md") {
		page := strings.TrimPrefix(file, repositoryRoot+"/")
		if page == "docs/rules.md" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			source := []byte(readPage(t, page))
			_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
				if entering {
					visit(t, page, source, node)
				}
				return ast.WalkContinue, nil
			})
		})
	}
}

func TestLinksInTheManualResolve(t *testing.T) {
	eachNode(t, func(t *testing.T, page string, _ []byte, node ast.Node) {
		link, ok := node.(*ast.Link)
		if !ok || strings.Contains(string(link.Destination), "://") {
			return
		}
		file, anchor, _ := strings.Cut(string(link.Destination), "#")
		if file == "" {
			file = path.Base(page)
		}
		target := path.Join(path.Dir(page), file)
		if _, err := os.Stat(filepath.Join(repositoryRoot, target)); err != nil {
			t.Error(err)
		} else if anchor != "" && !regexp.MustCompile(`(?im)^#+ \W*`+strings.ReplaceAll(anchor, "-", `\W+`)+`\W*$`).MatchString(readPage(t, target)) {
			t.Errorf("%s has no heading %q", target, anchor)
		}
	})
}

func TestExamplesInTheManualAreAccepted(t *testing.T) {
	eachNode(t, func(t *testing.T, _ string, source []byte, node ast.Node) {
		block, ok := node.(*ast.FencedCodeBlock)
		if !ok {
			return
		}
		example := string(block.Lines().Value(source))
		switch string(block.Language(source)) {
		case "markdown":
			acceptContract(t, example)
		case "yaml":
			acceptYAML(t, example)
		case "sh", "console":
			for _, line := range regexp.MustCompile(`(?m)^(?:\$ )?(?:\w+=\S+ )*gauntlet ([^#|>\n]*)`).FindAllStringSubmatch(strings.ReplaceAll(example, "\\\n", ""), -1) {
				acceptCommandLine(t, line[1])
			}
		}
	})
}

func acceptContract(t *testing.T, example string) {
	read, err := contract.Parse("example", []byte(example))
	if err == nil {
		err = read.CheckRules(checks.Rules())
	}
	if err != nil {
		t.Errorf("%v\n%s", err, example)
	}
}

// acceptYAML tells a plan, a trial, a workflow and settings apart by their shape.
func acceptYAML(t *testing.T, example string) {
	var keys map[string]yaml.Node
	if yaml.Unmarshal([]byte(example), &keys) != nil {
		example = "title: T\ndescription: D\nblockers:\n  - text: B\n    steps:\n      " + strings.ReplaceAll(example, "\n", "\n      ")
	}
	switch {
	case keys == nil || keys["blockers"].Kind != 0:
		repo := gittest.New(t)
		repo.Commit(gittest.Files{".gauntlet/trials/example.yaml": example})
		if out, err := exec.CommandContext(t.Context(), "gauntlet", "-C", repo.Dir, "trials", "list").CombinedOutput(); err != nil {
			t.Errorf("%s\n%s", out, example)
		}
	case keys["jobs"].Kind != 0:
		lint := exec.CommandContext(t.Context(), "actionlint", "-")
		lint.Stdin = strings.NewReader(example)
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("actionlint: %v\n%s", err, out)
		}
	default:
		acceptContract(t, "## Settings\n```yaml\n"+example+"```\n")
	}
}

func acceptCommandLine(t *testing.T, line string) {
	args, err := shell.Fields(line, func(name string) string { return name })
	if err != nil {
		t.Fatalf("gauntlet %s: %v", line, err)
	}
	command, rest, err := (&cli{}).rootCommand().Find(args)
	if err == nil {
		err = command.ParseFlags(rest)
	}
	if err == nil {
		err = command.ValidateArgs(command.Flags().Args())
	}
	if err != nil {
		t.Errorf("gauntlet %s: %v", line, err)
	}
}
