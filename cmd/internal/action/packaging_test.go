package action_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const (
	repositoryRoot = "../../.."
	nativeAction   = ".github/actions/native"
)

type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Description string }
	Runs    struct {
		Image string
		Steps []struct{ Env map[string]string }
	}
}

func readManifest(t *testing.T, dir string) (parsed manifest) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(read(t, filepath.Join(dir, "action.yml"))), &parsed))
	return parsed
}

func TestBothActionsHaveOneInterface(t *testing.T) {
	docker, native := readManifest(t, repositoryRoot), readManifest(t, filepath.Join(repositoryRoot, nativeAction))
	if diff := cmp.Diff(docker.Inputs, native.Inputs) + cmp.Diff(docker.Outputs, native.Outputs); diff != "" {
		t.Error(diff)
	}
	passed := slices.Collect(maps.Values(native.Runs.Steps[len(native.Runs.Steps)-1].Env))
	for name := range native.Inputs {
		if !slices.Contains(passed, "${{ inputs."+name+" }}") {
			t.Errorf("the native action does not pass on the input %s", name)
		}
	}
}

func runIn(t *testing.T, dir string, env []string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// release publishes a package on loopback, and returns a copy of the actions
// that is pinned to it as a tag's is, and the package's file.
func release(t *testing.T) (tag, pkg string) {
	t.Helper()
	tag, dist := t.TempDir(), t.TempDir()
	name := fmt.Sprintf("gauntlet_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	must(t, os.WriteFile(filepath.Join(dist, "gauntlet"), fmt.Appendf(nil, "#!/bin/bash\nexec %q \"$@\"\n", binary), 0o755))
	_, err := runIn(t, dist, nil, "tar", "-czf", name, "gauntlet")
	must(t, err)
	pkg = filepath.Join(dist, name)
	must(t, os.WriteFile(pkg+".sum", fmt.Appendf(nil, "%x  %s\n", sha256.Sum256([]byte(read(t, pkg))), name), 0o644))
	downloads := httptest.NewServer(http.FileServer(http.Dir(dist)))
	t.Cleanup(downloads.Close)

	root, err := filepath.Abs(repositoryRoot)
	must(t, err)
	must(t, os.CopyFS(filepath.Join(tag, nativeAction), os.DirFS(filepath.Join(root, nativeAction))))
	must(t, os.WriteFile(filepath.Join(tag, "action.yml"), []byte(read(t, filepath.Join(root, "action.yml"))), 0o644))
	if out, err := runIn(t, tag, nil, filepath.Join(root, ".ci", "pin-release"), "images.example/gauntlet@sha256:1", downloads.URL, pkg+".sum"); err != nil {
		t.Fatalf("pin-release: %v\n%s", err, out)
	}
	return tag, pkg
}

// install runs the native action's first step, and returns its log and outputs.
func install(t *testing.T, source, temp string) (log, outputs string, err error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "outputs")
	must(t, os.WriteFile(file, nil, 0o644))
	log, err = runIn(t, source, []string{"GITHUB_OUTPUT=" + file, "RUNNER_TEMP=" + temp, "RUNNER_TOOL_CACHE=" + temp}, "bash", nativeAction+"/install.sh")
	return log, read(t, file), err
}

func TestAReleaseRunsOnlyWhatWasPublished(t *testing.T) {
	t.Parallel()
	tag, pkg := release(t)
	if got := readManifest(t, tag).Runs.Image; got != "docker://images.example/gauntlet@sha256:1" {
		t.Errorf("the tag's action uses the image %q", got)
	}
	must(t, os.WriteFile(pkg, []byte(read(t, pkg)+"x"), 0o644))
	log, outputs, err := install(t, tag, t.TempDir())
	if err == nil || outputs != "" {
		t.Errorf("a changed package was accepted: %s", outputs)
	}
	wantText(t, "the log", log, "does not match this release's checksum")
}

func TestWithNoReleaseTheNativeActionBuildsOnce(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	for _, want := range []string{"Building Gauntlet from source", "Using the cached build"} {
		log, outputs, err := install(t, repositoryRoot, cache)
		if err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		wantText(t, "the log", log, want)
		version, err := runIn(t, cache, nil, strings.TrimSpace(strings.TrimPrefix(outputs, "binary=")), "--version")
		must(t, err)
		wantText(t, "the version", version, "gauntlet")
	}
}

const nativeWorkflow = `on: pull_request
jobs:
  gauntlet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./` + nativeAction + `
        id: gate
        with: {github-token: ` + githubtest.JobToken + `, check-name: Native}
      - if: always()
        run: echo "the verdict is $VERDICT" && test -s "$REPORT"
        env:
          VERDICT: ${{ steps.gate.outputs.verdict }}
          REPORT: ${{ steps.gate.outputs.report }}
`

func TestTheNativeActionUnderAct(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("act"); err != nil {
		t.Fatal("install act, or run `make test`, which does")
	}
	tag, _ := release(t)
	project := files{workflowFile: nativeWorkflow}
	for _, name := range []string{"action.yml", "install.sh", "release-url", "checksums.txt"} {
		project[nativeAction+"/"+name] = read(t, filepath.Join(tag, nativeAction, name))
	}
	h := newHub(t, project)
	p := h.open(1)

	for _, round := range []struct{ shop, verdict, conclusion string }{{"shut\n", "FAIL", "failure"}, {"open late\n", "PASS", "success"}} {
		j := p.push(files{"shop.txt": round.shop})
		workspace, home := gittest.New(t), t.TempDir()
		workspace.Git("remote", "add", "origin", "file://"+h.remote.Dir)
		workspace.Git("fetch", "--quiet", "--depth=1", "origin", j.checkout)
		workspace.Git("checkout", "--quiet", "-b", "merge", j.checkout)
		must(t, os.WriteFile(filepath.Join(home, "event.json"), j.event, 0o644))
		// act looks for a token with the gh program unless it is given one.
		log, err := runIn(t, workspace.Dir, []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "XDG_CONFIG_HOME=" + home, "ACT_DISABLE_VERSION_CHECK=1"},
			"act", "pull_request", "-e", filepath.Join(home, "event.json"), "-P", "ubuntu-latest=-self-hosted",
			"--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-", "--secret", "GITHUB_TOKEN=unused",
			"--env", "GITHUB_API_URL="+h.URL, "--env", "GITHUB_REPOSITORY="+githubtest.Repository)
		if (err == nil) != (round.verdict == "PASS") {
			t.Fatalf("the job ended with %v, for the verdict %s:\n%s", err, round.verdict, log)
		}
		wantText(t, "the log", log, "the verdict is "+round.verdict)
		if run := h.checkRun(p.Head); run.GetName() != "Native" || run.GetConclusion() != round.conclusion {
			t.Errorf("the check run %s concluded %s, want Native and %s", run.GetName(), run.GetConclusion(), round.conclusion)
		}
	}
	wantText(t, "the ledger", p.ledger(), "| 2 |")
}
