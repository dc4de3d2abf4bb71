package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/setup"
)

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check git, the browser, the contract's programs and the workflow",
		Long:  "Doctor gives the cure for each thing that would stop the gate. It exits 1 if there is a problem; a warning is none.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			document := struct {
				Checks []setup.Diagnosis `json:"checks"`
			}{setup.Diagnose(command.Context())}
			marks := map[setup.Health]string{setup.OK: "✓", setup.Warning: "!", setup.Problem: "✗"}
			text := ""
			for _, found := range document.Checks {
				text += fmt.Sprintf("%s %-9s %s\n", marks[found.Status], found.Subject, render.Line(found.Message))
				if found.Status == setup.Problem {
					c.exitCode = 1
				}
			}
			return show(c, document, text)
		},
	}
}
