package action_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// binary is the built command.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "gauntlet-action-test")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "gauntlet")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "../../gauntlet").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build the command: %v\n%s", err, out))
	}
	m.Run()
}

// job plays the runner for one job. Running it again is a re-run.
type job struct {
	hub   *hub
	event []byte
	env   map[string]string
	// checkout is the commit that actions/checkout gets.
	checkout string
	// prepare stands for the steps between the checkout and the action.
	prepare func(workspace *gittest.Repo)
}

func (h *hub) job(event, sha, ref string, changes fields) *job {
	return &job{hub: h, event: payload(h.t, event, changes), checkout: sha, env: map[string]string{
		"PATH": os.Getenv("PATH"), "TMPDIR": os.TempDir(), "GIT_CONFIG_NOSYSTEM": "1",
		"GITHUB_EVENT_NAME": event, "GITHUB_SHA": sha, "GITHUB_REF": ref, "GITHUB_RUN_ID": "7",
		"GITHUB_REPOSITORY": githubtest.Repository, "GITHUB_API_URL": h.URL, "GITHUB_SERVER_URL": "https://github.example",
		"GITHUB_WORKFLOW_REF": githubtest.Repository + "/" + workflowFile + "@" + ref,
		"INPUT_GITHUB-TOKEN":  githubtest.JobToken,
	}}
}

// step is the action, running or finished.
type step struct {
	t         *testing.T
	hub       *hub
	cmd       *exec.Cmd
	workspace *gittest.Repo
	temp      string
	output    bytes.Buffer

	code                  int
	log, summary, outputs string
	requests              []string
}

func (j *job) start() *step {
	t := j.hub.t
	t.Helper()
	s := &step{t: t, hub: j.hub, workspace: gittest.New(t), temp: t.TempDir()}
	s.workspace.Git("remote", "add", "origin", "file://"+j.hub.remote.Dir)
	s.workspace.Git("fetch", "--quiet", "--depth=1", "origin", j.checkout)
	s.workspace.Git("checkout", "--quiet", "--detach", j.checkout)
	if j.prepare != nil {
		j.prepare(s.workspace)
	}

	s.cmd = exec.CommandContext(t.Context(), binary, "action")
	s.cmd.Dir, s.cmd.Stdout, s.cmd.Stderr = s.workspace.Dir, &s.output, &s.output
	s.cmd.Env = []string{"GITHUB_WORKSPACE=" + s.workspace.Dir, "HOME=" + s.temp}
	for name, content := range map[string][]byte{"GITHUB_EVENT_PATH": j.event, "GITHUB_OUTPUT": nil, "GITHUB_STEP_SUMMARY": nil} {
		must(t, os.WriteFile(filepath.Join(s.temp, name), content, 0o644))
		s.cmd.Env = append(s.cmd.Env, name+"="+filepath.Join(s.temp, name))
	}
	for name, value := range j.env {
		s.cmd.Env = append(s.cmd.Env, name+"="+value)
	}
	j.hub.TakeRequests()
	must(t, s.cmd.Start())
	return s
}

// wait fails the test unless the step ends with the exit code.
func (s *step) wait(code int) *step {
	s.t.Helper()
	_ = s.cmd.Wait() // The exit code is judged below.
	s.code, s.log, s.requests = s.cmd.ProcessState.ExitCode(), s.output.String(), s.hub.TakeRequests()
	s.summary, s.outputs = read(s.t, filepath.Join(s.temp, "GITHUB_STEP_SUMMARY")), read(s.t, filepath.Join(s.temp, "GITHUB_OUTPUT"))
	if s.code != code {
		s.t.Fatalf("exit code %d, want %d:\n%.6000s", s.code, code, s.log)
	}
	return s
}

func (j *job) run(code int) *step {
	j.hub.t.Helper()
	return j.start().wait(code)
}

// pausing is a proof that, when asked to, holds its job until the test lets it go.
const pausing = `if [ -n "$PAUSE" ]; then touch paused; until [ -e resumed ]; do sleep 0.05; done; fi; grep -q open shop.txt`

// pause starts a job whose contract has the pausing proof, and returns when the
// proof is running.
func (j *job) pause() *step {
	j.hub.t.Helper()
	j.env["PAUSE"] = "1"
	s := j.start()
	delete(j.env, "PAUSE")
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(s.file("paused")); err == nil {
			return s
		}
	}
	s.t.Fatal("the proof never started")
	return nil
}

func (s *step) resume(code int) *step {
	s.t.Helper()
	s.workspace.Write(files{"resumed": ""})
	return s.wait(code)
}

func (s *step) file(name string) string { return filepath.Join(s.workspace.Dir, name) }

// reportFile is the path that the output `report` names.
func (s *step) reportFile() string {
	_, name, _ := strings.Cut(s.outputs, "report=")
	return s.file(strings.TrimSpace(name))
}

func (s *step) report() (report gate.Report) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(read(s.t, s.reportFile())), &report))
	return report
}

// blocker is the report's one blocking finding.
func (s *step) blocker() gate.Finding {
	s.t.Helper()
	report := s.report()
	for _, finding := range report.Findings() {
		if finding.Blocking && report.Blocking() == 1 {
			return finding
		}
	}
	s.t.Fatalf("%d blocking findings, want 1:\n%s", report.Blocking(), s.log)
	return gate.Finding{}
}

func (s *step) notes() string { return strings.Join(s.report().Notes, "\n") }
