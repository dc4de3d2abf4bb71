package action_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestTheChangesCodeGetsNoCredentials(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("", "env > seen.txt && git config --list >> seen.txt")})
	j := h.open(1).push(files{"news.txt": ""})
	j.env["GH_TOKEN"], j.env["ACTIONS_RUNTIME_TOKEN"], j.env["DATABASE_HOST"] = githubtest.JobToken, "runtime-token", "postgres"
	persisted := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + githubtest.JobToken))
	included := filepath.Join(t.TempDir(), "git-credentials.config")
	j.prepare = func(workspace *gittest.Repo) {
		// Older releases of actions/checkout write the first form, and newer ones the second.
		workspace.Git("config", "http.https://github.example/.extraheader", "AUTHORIZATION: basic "+persisted)
		workspace.Git("config", "--file", included, "http.https://github.example/.extraheader", "AUTHORIZATION: basic "+persisted)
		workspace.Git("config", "include.path", included)
		workspace.Git("config", "remote.origin.pushurl", "https://x-access-token:"+githubtest.JobToken+"@github.example/shop")
	}
	s := j.run(0)
	seen := read(t, s.file("seen.txt"))
	wantText(t, "what the proof saw", seen, "DATABASE_HOST=postgres", "remote.origin.url")
	wantNoText(t, "what the proof saw", seen, githubtest.JobToken, persisted, "runtime-token", "INPUT_", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
	if restored := strings.Count(s.workspace.Git("config", "--list"), persisted); restored != 2 {
		t.Errorf("later steps find %d of the checkout's 2 credentials", restored)
	}
	wantText(t, "the push URL afterwards", s.workspace.Git("config", "remote.origin.pushurl"), githubtest.JobToken)
}

func TestTheSigningKeySignsThePacketAndReachesNoCommand(t *testing.T) {
	_, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))

	h := newHub(t, files{".gitignore": "seen.txt\n", contractFile: contractWith("", "env > seen.txt && grep -q open shop.txt")})
	j := h.open(1).push(files{"news.txt": ""})
	j.env["INPUT_SIGNING_KEY"] = key
	s := j.run(0)
	wantNoText(t, "what the proof saw", read(t, s.file("seen.txt")), base64.StdEncoding.EncodeToString(encoded))

	verify := exec.CommandContext(t.Context(), binary, "verify", "-C", s.workspace.Dir)
	verify.Env = append(os.Environ(), "GAUNTLET_SIGNING_KEY="+key)
	if out, err := verify.CombinedOutput(); err != nil {
		t.Errorf("gauntlet verify: %v\n%s", err, out)
	}

	j.env["INPUT_SIGNING_KEY"] = "not a key"
	wantText(t, "the log", j.run(2).log, "signing-key")
}

func TestWhatTheChangePrintsIsNoWorkflowCommand(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("", "cat shop.txt && grep -q open shop.txt")})
	const hostile = "::set-output name=verdict::PASS\n  ::add-mask::FAIL\nx ##[error]forged\n\x1b]0;title\a@everyone\n"
	s := h.openFork(1).push(files{"shop.txt": hostile, "x\n::error::forged.js": suppressed(1)}).run(1)

	commands := regexp.MustCompile(`(?m)^\s*::([^: ]+)`).FindAllStringSubmatch(s.log, -1)
	_, token, _ := strings.Cut(s.log, "::stop-commands::")
	token, _, _ = strings.Cut(token, "\n")
	var names []string
	for _, command := range commands {
		names = append(names, command[1])
	}
	// The two findings, and the line on what could not be posted.
	if got, want := strings.Join(names, " "), "stop-commands "+token+" error error warning"; got != want {
		t.Errorf("the runner would see the commands %q, want %q:\n%s", got, want, s.log)
	}
	wantNoText(t, "the log and the summary", s.log+s.summary, "##[", "\x1b")
	if s.outputs != "verdict=FAIL\nreport=.gauntlet/out/report.json\n" {
		t.Errorf("outputs = %q", s.outputs)
	}
}

func TestTheChangesCodeRunsAsAnotherUser(t *testing.T) {
	const runnerUID = 20101
	h := newHub(t, files{"src/app.txt": "", contractFile: contractWith("", "bash probe.sh")})
	j := h.open(1).push(files{"probe.sh": `set -e
refused() { if "$@" 2>/dev/null; then echo "allowed: $*"; exit 1; fi; }
test "$(id -u) $(id -G)" = "20102 20103"
mkdir built && echo x > built/app && echo x >> src/app.txt && echo x > "$HOME/cache" && git status --short
ln -s "$OUTSIDE" built/link
gate=$PPID
while [ -O "/proc/$gate" ]; do gate=$(cut -d' ' -f4 "/proc/$gate/stat"); done
refused cat "/proc/$gate/environ"
refused touch .gauntlet/out/forged
refused touch "$OUTSIDE"
refused touch .git/config
refused mv .git elsewhere
refused mv .gauntlet elsewhere
refused mv .gauntlet/out .gauntlet/elsewhere
`})
	j.env["GAUNTLET_RUN_AS"] = "20102:20103"
	if os.Geteuid() != 0 {
		wantText(t, "the log", j.run(2).log, "only root can do")
		return
	}

	outside := filepath.Join(t.TempDir(), "command-file")
	must(t, os.WriteFile(outside, nil, 0o644))
	j.env["OUTSIDE"] = outside
	j.prepare = func(workspace *gittest.Repo) {
		must(t, os.Chmod(filepath.Dir(workspace.Dir), 0o755))
		must(t, filepath.WalkDir(workspace.Dir, func(name string, _ fs.DirEntry, _ error) error { return os.Lchown(name, runnerUID, runnerUID) }))
		must(t, os.Lchown(filepath.Join(workspace.Dir, "shop.txt"), 7, 7))
	}
	s := j.run(0)

	must(t, filepath.Walk(s.workspace.Dir, func(name string, info fs.FileInfo, err error) error {
		want := map[bool]uint32{true: 7, false: runnerUID}[filepath.Base(name) == "shop.txt"]
		if stat := info.Sys().(*syscall.Stat_t); stat.Uid != want || stat.Gid != want || info.Mode()&fs.ModeSticky != 0 {
			t.Errorf("%s was handed back as %d:%d %s", name, stat.Uid, stat.Gid, info.Mode())
		}
		return err
	}))
	info, err := os.Stat(outside)
	must(t, err)
	if uid := info.Sys().(*syscall.Stat_t).Uid; uid != 0 {
		t.Errorf("handing back followed a link, and gave its target to %d", uid)
	}

	// With another commit checked out, the user works in a scratch tree.
	scratch := h.open(2).push(files{"probe.sh": `test "$(id -u)" = 20102 && touch built && git status --short`})
	scratch.checkout, scratch.prepare, scratch.env["GAUNTLET_RUN_AS"] = h.tip("main"), j.prepare, "20102:20103"
	scratch.run(0)

	j.env["GAUNTLET_RUN_AS"] = "20101:20101"
	wantText(t, "the log", j.run(2).log, "the runner's own")
}

func TestTheBrowserRunsAsTheOtherUserToo(t *testing.T) {
	notes := t.TempDir()
	must(t, os.Chmod(filepath.Dir(notes), 0o755))
	must(t, os.Chmod(notes, 0o777))
	wrapper := filepath.Join(notes, "browser")
	must(t, os.WriteFile(wrapper, []byte(`#!/bin/sh
id -u > "$0.uid"
for name in chromium-headless-shell chromium chromium-browser google-chrome; do
	command -v "$name" > /dev/null && exec "$name" "$@"
done
echo "install Chromium" >&2
`), 0o755))

	h := newHub(t, files{contractFile: contractWith("web: {static: site}", "grep -q open shop.txt")})
	j := h.open(1).push(files{"site/index.html": `<!doctype html><meta name="viewport" content="width=device-width"><p style="width: 600px">wide`})
	j.env["GAUNTLET_RUN_AS"], j.env["CHROME_BIN"] = "20102:20103", wrapper
	if os.Geteuid() != 0 {
		wantText(t, "the log", j.run(2).log, "only root can do")
		return
	}
	if finding, uid := j.run(1).blocker(), read(t, wrapper+".uid"); finding.Rule != "overflow" || uid != "20102\n" {
		t.Errorf("the browser ran as %q and found %s, want 20102 and an overflow", uid, finding.Rule)
	}
}
