package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// marker is planted in every part of the blockers.
const marker = "zanzibar"

const ownersTrial = `title: Tasks belong to their owner
description: Probe how tasks are shared between users.
blockers:
  - Only the owner may edit a task, in zanzibar # A comment.
  - text: A task reads back in zanzibar
    steps:
      - user: alice
        request: {method: POST, path: /tasks, body: {title: zanzibar}}
        expect: {json: {title: zanzibar}}
      - {user: alice, request: {method: ZANZIBAR, path: /zanzibar}, expect: {status: 404}}
`

// apiProject is a repository that holds the faulty API and one trial.
type apiProject struct {
	dir, address string
}

func newAPIProject(t *testing.T, faults string) apiProject {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := apiProject{t.TempDir(), listener.Addr().String()}
	_ = listener.Close()
	if err := os.CopyFS(p.dir, os.DirFS("../../testdata/faultyapi")); err != nil {
		t.Fatal(err)
	}
	p.shell(t, `rm .gauntlet/trials/* contract.md`)
	p.write(t, ".gauntlet/trials/owners.yaml", ownersTrial)
	p.write(t, "GAUNTLET_JOB_CONTRACT.md", fmt.Sprintf("## Definition of Done\n```sh\ngrep 'Only the' .gauntlet/trials/owners.yaml\n```\n## Settings\n```yaml\n"+`web:
  start: go run main.go -addr %s -faults=%s
  url: http://%[1]s
  api_only: true
  openapi: openapi.yaml
  users: {alice: {Authorization: Bearer $ALICE}, bob: {Authorization: Bearer $BOB}}
`+"```\n", p.address, faults))
	p.shell(t, `git init -qb main && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm start`)
	return p
}

func (p apiProject) write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func (p apiProject) shell(t *testing.T, script string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir = p.dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (p apiProject) appAnswers() bool {
	connection, err := net.Dial("tcp", p.address)
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

// client is the SDK's client of one `gauntlet mcp` process.
type client struct {
	*sdk.ClientSession
	t *testing.T

	mu sync.Mutex
	// heard is all that the server has said.
	heard strings.Builder
}

func (p apiProject) connect(t *testing.T, flags ...string) *client {
	t.Helper()
	command := exec.Command("gauntlet", append([]string{"mcp", "-C", p.dir}, flags...)...)
	command.Env, command.Stderr = append(os.Environ(), "ALICE=alice-value", "BOB=bob-value"), os.Stderr
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &client{ClientSession: session, t: t}
}

func (c *client) try(tool, arguments string) (text string, refused bool) {
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		text, refused = err.Error(), true
	} else {
		text, refused = result.Content[0].(*sdk.TextContent).Text, result.IsError
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard.WriteString(text)
	return text, refused
}

// call expects an answer that holds each of the wanted texts.
func (c *client) call(tool, arguments string, wanted ...string) string {
	c.t.Helper()
	text, refused := c.try(tool, arguments)
	if refused || slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(text, want) }) {
		c.t.Fatalf("%s %s gave %s\nwant %q", tool, arguments, text, wanted)
	}
	return text
}

func (c *client) refuses(tool, arguments, reason string) {
	c.t.Helper()
	if text, refused := c.try(tool, arguments); !refused || !strings.Contains(text, reason) {
		c.t.Errorf("%s %s gave %s\nwant a refusal with %q", tool, arguments, text, reason)
	}
}

func (c *client) heardNoSecret() {
	c.t.Helper()
	if heard := strings.ToLower(c.heard.String()); strings.Contains(heard, marker) || strings.Contains(heard, "alice-value") {
		c.t.Errorf("a secret is in %s", heard)
	}
}
