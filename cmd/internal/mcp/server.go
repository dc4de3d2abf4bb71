// Package mcp serves the gate and the trials over the Model Context Protocol.
// A server has one role and only that role's tools, so no prompt can reach
// another's.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

// The roles.
const (
	Builder      = "builder"
	attacker     = "attacker"
	inspector    = "inspector"
	holdout      = "holdout"
	orchestrator = "orchestrator"
)

// Config is what the person who starts a server decides. No tool can alter it.
type Config struct {
	Role    string
	Request round.Request
	// SavePlans writes each recorded holdout plan into its trial's file.
	SavePlans bool
	Version   string
}

type server struct {
	Config
	protocol *sdk.Server
	// life ends with the server. The app must outlast the call that starts it.
	life context.Context
	// runs is nil for a builder.
	runs *store

	// turn orders this server's calls that change a run, and guards what follows.
	turn sync.Mutex
	host *host
	// written keeps holdout plans until they are recorded, since runs on disk may not.
	written map[attemptKey][]trials.Step
}

type role struct {
	instructions string
	tools        []func(*server)
}

func roles() map[string]role {
	return map[string]role{
		Builder: {
			"Gauntlet is this repository's merge gate. Call scan as you work and run_gate before you say that you are done. " +
				"Mend what they find, and never lower the bar to pass.",
			[]func(*server){(*server).offerBuilderTools},
		},
		attacker: {
			"You probe an HTTP API that its owners run on throwaway data. For each trial of list_trials, and each of its four stages: " +
				"read_iteration_records, execute_plan two to four times, then record_iteration.",
			[]func(*server){(*server).offerListTrials, (*server).offerAttack, (*server).offerReadIterations, (*server).offerRecordStage},
		},
		inspector: {
			"You turn the results of an attacker's plans into findings. Call read_iteration_records, then record_iteration for each stage that is not yet inspected.",
			[]func(*server){(*server).offerReadIterations, (*server).offerInspect},
		},
		holdout: {
			"You check an HTTP API's withheld invariants. Call get_trial, and for each blocker execute_plan and then record_holdout_result. Repeat no blocker to anyone.",
			[]func(*server){(*server).offerGetTrial, (*server).offerEvaluate, (*server).offerRecordHoldout},
		},
		orchestrator: {
			"Call start_run, and stay connected: this server keeps the app running. Have an attacker and an inspector play every trial, then a holdout evaluator, " +
				"each with its own server and context. End with assemble_final_clearance. Pass no blocker to an attacker, inspector or builder, and no probe to the evaluator.",
			[]func(*server){
				(*server).offerListTrials, (*server).offerEitherPlan, (*server).offerReadIterations, (*server).offerEitherRecord,
				(*server).offerGetTrial, (*server).offerRecordHoldout, (*server).offerRunTools,
			},
		},
	}
}

// Serve answers one client until it hangs up, and leaves nothing running.
func Serve(ctx context.Context, config Config, in io.ReadCloser, out io.Writer) error {
	played, known := roles()[config.Role]
	if !known {
		return fmt.Errorf("--role is %q; choose from %s", config.Role, strings.Join(slices.Sorted(maps.Keys(roles())), ", "))
	}
	if config.SavePlans && config.Role != holdout && config.Role != orchestrator {
		return errors.New("--save-plans is for the holdout and orchestrator roles; leave it out")
	}
	s := &server{Config: config, life: ctx, written: map[attemptKey][]trials.Step{}}
	s.protocol = sdk.NewServer(&sdk.Implementation{Name: "gauntlet", Title: "Gauntlet (" + config.Role + ")", Version: config.Version},
		&sdk.ServerOptions{Instructions: played.instructions})
	if config.Role != Builder {
		var err error
		if s.runs, err = openStore(ctx, config.Request); err != nil {
			return err
		}
		defer s.leave()
	}
	for _, offer := range played.tools {
		offer(s)
	}
	err := s.protocol.Run(ctx, &sdk.IOTransport{Reader: in, Writer: unclosed{out}})
	// A signal and a hang-up are how clients end a server.
	if err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("the MCP session broke off (%w); start this command from an MCP client, which speaks JSON-RPC on standard input", err)
	}
	return nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// The effects that a tool may have.
const (
	reads   = true
	changes = false
)

// offer adds a tool, whose schemas come from In and Out.
func offer[In, Out any](s *server, name string, readOnly bool, description string, handle func(context.Context, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}}
	sdk.AddTool(s.protocol, tool, func(ctx context.Context, call *sdk.CallToolRequest, _ In) (_ *sdk.CallToolResult, out Out, err error) {
		// The SDK's own decoding passes through floats, which would round a boundary value.
		var in In
		if raw := call.Params.Arguments; len(raw) > maxArgumentBytes {
			err = errors.New("the arguments are larger than 256 KiB; send less")
		} else if len(raw) > 0 {
			err = json.Unmarshal(raw, &in)
		}
		if err != nil {
			return nil, out, err
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		out, err = handle(ctx, in)
		return nil, out, err
	})
}

const maxArgumentBytes = 256 << 10
