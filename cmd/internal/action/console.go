package action

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/sethvargo/go-githubactions"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

const (
	maxStepSummaryBytes = 1 << 20
	// The runner shows this many annotations of each level from one step.
	maxLogAnnotations = 10
)

// console speaks to the runner, through the log and the command files. The
// library's own writers panic on a failed write and use a fixed delimiter, so
// only its escaping is used.
type console struct {
	log    io.Writer
	masker *redact.Masker
}

func (c console) command(name string, properties githubactions.CommandProperties, message string) {
	command := githubactions.Command{Name: name, Properties: properties, Message: render.Plain(c.masker.Mask(message))}
	fmt.Fprintln(c.log, command.String())
}

// say logs a line that starts with our own words.
func (c console) say(message string) { fmt.Fprintln(c.log, render.Line(c.masker.Mask(message))) }

func (c console) notice(message string) { c.command("notice", nil, message) }

func (c console) warn(message string) { c.command("warning", nil, message) }

func (c console) fail(message string) { c.command("error", nil, message) }

// annotate marks lines through the log, which needs no permission.
func (c console) annotate(annotations []github.Annotation) {
	shown := map[string]int{}
	for _, annotation := range annotations {
		level := "warning"
		if annotation.Failure {
			level = "error"
		}
		if shown[level]++; shown[level] > maxLogAnnotations {
			continue
		}
		properties := githubactions.CommandProperties{"title": annotation.Title}
		if annotation.Path != "" {
			properties["file"], properties["line"] = render.Plain(annotation.Path), strconv.Itoa(max(annotation.Line, 1))
		}
		c.command(level, properties, annotation.Message)
	}
}

// pauseCommands makes the runner take all output as text until resume is called.
func (c console) pauseCommands() (resume func()) {
	token := rand.Text()
	fmt.Fprintf(c.log, "::stop-commands::%s\n", token)
	return func() { fmt.Fprintf(c.log, "::%s::\n", token) }
}

func (c console) setOutput(name, value string) {
	c.appendTo("GITHUB_OUTPUT", name+"="+render.Line(value)+"\n")
}

func (c console) summarize(markdown string) {
	c.appendTo("GITHUB_STEP_SUMMARY", markdown)
}

func (c console) appendTo(variable, text string) {
	name := os.Getenv(variable)
	if name == "" {
		return
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		c.warn(fmt.Sprintf("%s could not be written: %v", variable, err))
	}
}
