package main

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

const (
	formatText = "text"
	formatJSON = "json"
)

// show prints a document as JSON, or else its text.
func show[T any](c *cli, document T, text string) error {
	if c.format == formatJSON {
		encoded, err := render.JSON(document)
		if err != nil {
			return err
		}
		text = string(encoded)
	}
	_, err := io.WriteString(c.stdout, text)
	return err
}

// showReport prints a report and makes its verdict the exit code.
func (c *cli) showReport(report gate.Report, outDir string) error {
	c.exitCode = report.Verdict.ExitCode()
	return show(c, report, render.Terminal{Colour: c.colour(), OutDir: outDir, Accept: render.AcceptFlags}.Text(report))
}

// showPartial runs checks that record no round, and writes files only if out
// names a folder.
func (c *cli) showPartial(ctx context.Context, out string, judge func(outDir string) (gate.Report, error)) error {
	if out == "" {
		report, err := judge("")
		if err != nil {
			return err
		}
		return c.showReport(report, "")
	}
	folder, err := output.Open(ctx, out, c.stderr)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := round.Prepare(folder); err != nil {
		return err
	}
	report, err := judge(folder.Path)
	if err != nil {
		return err
	}
	if err := round.Save(folder, report, ledger.Ledger{}, packet.Key{}); err != nil {
		return err
	}
	return c.showReport(report, out)
}

func (c *cli) colour() bool {
	file, ok := c.stdout.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
