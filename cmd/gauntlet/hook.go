package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/setup"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func (c *cli) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Run the gate as a coding agent's stop hook",
		Long:  "Hook reads the agent's event on standard input, runs the gate, and prints JSON that sends the agent back to a failing change.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c.format = formatJSON
			// Gauntlet's own agents work in an export, and are judged afterwards.
			if os.Getenv("GAUNTLET_ROLE") != "" {
				return show(c, setup.HookReply{}, "")
			}
			var event struct {
				SentBack bool `json:"stop_hook_active"`
			}
			_ = json.NewDecoder(command.InOrStdin()).Decode(&event) // No event is a first stop.
			reply, err := replyToStop(command.Context(), event.SentBack)
			// Exit code 2 would hold the agent for a fault that is not its own.
			if err != nil {
				reply.Message = "Gauntlet could not run: " + render.Line(err.Error())
			}
			return show(c, reply, "")
		},
	}
}

func replyToStop(ctx context.Context, sentBack bool) (setup.HookReply, error) {
	request := round.Request{Dir: "."}
	folder, err := round.OpenFolder(ctx, request, "")
	if err != nil {
		return setup.HookReply{}, err
	}
	defer folder.Close()
	var previous gate.Report
	stored, _ := folder.Read(output.ReportFile)
	_ = json.Unmarshal(stored, &previous) // With no earlier report, the tree has changed.
	report, err := round.Local(ctx, request, folder)
	if err != nil {
		return setup.HookReply{}, err
	}
	return setup.ReplyToStop(report, sentBack, report.Tree != previous.Tree), nil
}
