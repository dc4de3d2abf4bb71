// Gauntlet is a merge gate that a change cannot pass by lowering the bar.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// exitUsage is the exit code for bad usage or a bad contract. Verdicts give the
// other codes.
const exitUsage = 2

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := execute(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	app := &cli{stdout: stdout, stderr: stderr}
	root := app.rootCommand()
	root.SetArgs(args)
	switch err := root.ExecuteContext(ctx); {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "gauntlet: cancelled before anything was judged")
		return gate.VerdictNotJudged.ExitCode()
	case err != nil:
		fmt.Fprintln(stderr, "gauntlet:", render.Plain(err.Error()))
		return exitUsage
	default:
		return app.exitCode
	}
}
