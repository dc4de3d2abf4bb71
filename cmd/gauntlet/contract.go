package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// understood is the JSON form of `gauntlet contract`.
type understood struct {
	Goal      string   `json:"goal"`
	Bar       string   `json:"bar"`
	Criteria  []string `json:"criteria"`
	Proofs    []string `json:"proofs"`
	MaxRounds int      `json:"max_rounds"`
	Setup     []string `json:"setup,omitempty"`
	// Marked lists the blocks whose code fences say how they run.
	Marked  []string `json:"marked,omitempty"`
	Include []string `json:"include,omitempty"`
	// Web is the URL or the folder of the app under test.
	Web   string   `json:"web,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

func (c *cli) contractCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "contract [FILE]",
		Short: "Show what was understood of a contract",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file := contract.FileName
			if len(args) > 0 {
				file = args[0]
			} else if _, err := os.Stat(file); err != nil {
				// Outside a repository there is no root, and Load says what is missing.
				root, _ := round.Root(command.Context(), round.Request{Dir: "."})
				file = filepath.Join(root, file)
			}
			read, err := contract.Load(file)
			if err != nil {
				return err
			}
			if err := read.CheckRules(checks.Rules()); err != nil {
				return err
			}
			document := understood{
				Goal: read.Goal, Bar: read.Bar, MaxRounds: read.MaxRounds, Notes: read.Notes,
				Criteria: append([]string{}, read.CriteriaTexts()...), Proofs: append([]string{}, read.Commands()...),
				Marked: marked(read), Include: read.Settings.Include,
				Setup: read.Settings.Setup, Web: cmp.Or(read.Settings.Web.URL, read.Settings.Web.Static),
			}
			return show(c, document, document.text())
		},
	}
}

func marked(read contract.Contract) []string {
	var lines []string
	for _, block := range slices.Concat(read.Done, read.Proofs) {
		if words := block.Fence(); words != "" {
			lines = append(lines, words+": "+block.Commands[0].Text)
		}
	}
	return lines
}

func (u understood) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Goal:   %s\nBar:    %s\nApp:    %s\nRounds: %d\n",
		cmp.Or(render.Line(u.Goal), "none"), cmp.Or(render.Line(u.Bar), "none"), cmp.Or(render.Line(u.Web), "none"), u.MaxRounds)
	lists := []struct {
		title, bullet string
		items         []string
	}{
		{"Criteria", "-", u.Criteria}, {"Setup", "$", u.Setup}, {"Proofs", "$", u.Proofs},
		{"Marked blocks", "-", u.Marked}, {"Includes", "-", u.Include}, {"Notes", "-", u.Notes},
	}
	for _, list := range lists {
		if len(list.items) > 0 {
			fmt.Fprintf(&out, "\n%s:\n", list.title)
		}
		for _, item := range list.items {
			fmt.Fprintf(&out, "  %s %s\n", list.bullet, strings.ReplaceAll(render.Plain(item), "\n", "\n  > "))
		}
	}
	return out.String()
}
