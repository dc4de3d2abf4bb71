package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

const (
	repositoryRoot = "../.."
	generatedMark  = "<!-- `make docs` writes the rest of this page. -->\n"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(repositoryRoot, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func printed(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if code := execute(t.Context(), args, &out, io.Discard); code != 0 {
		t.Fatalf("gauntlet %s exited %d", args, code)
	}
	return out.String()
}

func commandReference(parent *cobra.Command) string {
	text := ""
	for _, command := range parent.Commands() {
		if command.Runnable() && !command.HasSubCommands() {
			usage := strings.TrimSuffix(command.UseLine(), " [flags]") + "\n" + command.LocalFlags().FlagUsagesWrapped(110)
			text += fmt.Sprintf("\n### %s\n\n%s\n\n%s", strings.TrimPrefix(command.CommandPath(), "gauntlet "),
				strings.TrimSpace(command.Short+".\n"+command.Long), render.Fence("text", usage))
		}
		text += commandReference(command)
	}
	return text
}

func TestGeneratedDocs(t *testing.T) {
	written, _, _ := strings.Cut(readPage(t, "docs/cli.md"), generatedMark)
	pages := map[string]string{
		"docs/cli.md":               written + generatedMark + commandReference((&cli{}).rootCommand()),
		"docs/rules.md":             render.RulesPage(checks.Rules()),
		"docs/schema/settings.json": printed(t, "schema", "settings"),
		"docs/schema/report.json":   printed(t, "schema", "report"),
	}
	for name, want := range pages {
		if *update {
			if err := os.WriteFile(filepath.Join(repositoryRoot, name), []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if readPage(t, name) != want {
			t.Errorf("%s is out of date; run `make docs`", name)
		}
	}
}

func TestEveryRuleIsDocumentedOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range checks.Rules() {
		if seen[rule.ID] {
			t.Errorf("%s is declared twice", rule.ID)
		}
		seen[rule.ID] = true
		if slices.Contains([]string{rule.Summary, rule.Reason, rule.Cure, rule.BlindSpots, string(rule.Severity), string(rule.Default)}, "") {
			t.Errorf("%s lacks a summary, reason, cure, blind spots, severity or default", rule.ID)
		}
		if !slices.Contains(checks.IDs(), rule.Check) {
			t.Errorf("%s belongs to the unknown check %q", rule.ID, rule.Check)
		}
	}
}
