package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
)

const maxSpecificationBytes = 256 << 10

type draftFlags struct {
	contract, openAPI, spec, agent, holdout string
}

func (c *cli) trialsNewCommand() *cobra.Command {
	var flags draftFlags
	command := &cobra.Command{
		Use:   "new",
		Short: "Draft trial files from an OpenAPI document, or from prose through an agent",
		Long:  "New drafts trials of missing identity, another user's record and boundary values from an OpenAPI document, with no model.\nWith --spec, an agent drafts them from prose. No file is overwritten.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return c.draftTrials(command.Context(), flags) },
	}
	command.Flags().StringVar(&flags.contract, "contract", "", "take the users and settings from the contract in `FILE`")
	command.Flags().StringVar(&flags.openAPI, "openapi", "", "draft from the OpenAPI 3 document in `FILE` (default: web.openapi)")
	command.Flags().StringVar(&flags.spec, "spec", "", "have an agent draft from the prose in `FILE`")
	command.Flags().StringVar(&flags.agent, "agent", "", "have `CMD` draft from --spec"+agentChoices+" (default: agents.holdout)")
	command.Flags().StringVar(&flags.holdout, "holdout", "", "write the files to `DIR` (default: "+trials.Folder+")")
	command.MarkFlagsMutuallyExclusive("openapi", "spec")
	return command
}

func (f draftFlags) draft(ctx context.Context, request round.Request) (trials.Drafts, error) {
	if f.spec == "" && f.agent != "" {
		return trials.Drafts{}, errors.New("--agent drafts from prose; name the file with --spec")
	}
	if f.spec == "" {
		return round.DraftFromDocument(ctx, request, f.openAPI)
	}
	file, err := os.Open(f.spec)
	if err != nil {
		return trials.Drafts{}, fmt.Errorf("--spec must name a file: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxSpecificationBytes+1))
	switch {
	case err != nil:
		return trials.Drafts{}, fmt.Errorf("--spec must name a file: %w", err)
	case len(text) > maxSpecificationBytes:
		return trials.Drafts{}, fmt.Errorf("%s is larger than 256 KiB; draft from a part at a time", f.spec)
	case strings.TrimSpace(string(text)) == "":
		return trials.Drafts{}, fmt.Errorf("%s is empty; say in it what the API must do", f.spec)
	}
	request.Agents.Holdout = agent.FromFlag(f.agent)
	rig, err := round.OpenRig(ctx, request)
	if err != nil {
		return trials.Drafts{}, err
	}
	defer rig.Close()
	return rig.Draft(ctx, string(text))
}

func (c *cli) draftTrials(ctx context.Context, flags draftFlags) error {
	request := round.Request{Dir: ".", Contract: flags.contract, Progress: c.stderr}
	drafts, err := flags.draft(ctx, request)
	if err != nil {
		return err
	}
	root, err := round.Root(ctx, request)
	if err != nil {
		return err
	}
	folder := cmp.Or(flags.holdout, shortPath(filepath.Join(root, trials.Folder)))
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return fmt.Errorf("the trials' folder cannot be made: %w", err)
	}
	document := struct {
		Schema  int      `json:"schema"`
		Written []string `json:"written"`
		Kept    []string `json:"kept"`
		Notes   []string `json:"notes"`
	}{gate.ReportSchema, []string{}, []string{}, append([]string{}, drafts.Notes...)}
	var text strings.Builder
	for _, draft := range drafts.Files {
		name := filepath.Join(folder, draft.ID+".yaml")
		switch err := writeNew(name, draft.Text); {
		case errors.Is(err, fs.ErrExist):
			document.Kept = append(document.Kept, name)
			fmt.Fprintf(&text, "Kept %s, which exists\n", name)
		case err != nil:
			return fmt.Errorf("a draft cannot be written: %w", err)
		default:
			document.Written = append(document.Written, name)
			fmt.Fprintf(&text, "Wrote %s (blockers: %d)\n", name, draft.Blockers)
		}
	}
	for _, note := range drafts.Notes {
		fmt.Fprintln(&text, render.Line(note))
	}
	return show(c, document, text.String()+"Read the drafts, delete what need not hold, and try them with `gauntlet trials run`.\n")
}

func writeNew(name string, text []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(name) // Half a trial would be kept by the next run.
	}
	return err
}
