package trials

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const faultyAPI = "../../testdata/faultyapi"

var tokens = []string{"ALICE=alice-value", "BOB=bob-value", "no_proxy=*"}

// withheld is wording that only the faulty API's blockers hold.
var withheld = []string{"ferns", ":4321", "Only the owner", "retried", "is lost", "alice-value"}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}

// target is a server that can be started afresh, on the same port.
type target struct {
	settings contract.Settings
	dir, out string
}

func newTarget(t *testing.T, dir, start string) target {
	t.Helper()
	settings, port := contract.DefaultSettings(), freePort(t)
	settings.Web.Start, settings.Web.URL = strings.ReplaceAll(start, "PORT", fmt.Sprint(port)), fmt.Sprint("http://127.0.0.1:", port)
	return target{settings, dir, t.TempDir()}
}

func (g target) with(t *testing.T, use func(*site.Site)) {
	t.Helper()
	app, err := site.Start(t.Context(), site.Config{
		Web: g.settings.Web, Dir: g.dir, OutDir: g.out, Runner: shell.Runner{Env: append(os.Environ(), tokens...)},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Stop()
	use(app)
}

func (g target) check(t *testing.T, set Set, options Options) (verdict gate.Verdict, result gate.Result) {
	t.Helper()
	g.with(t, func(app *site.Site) {
		result = Check(t.Context(), app, Input{Set: set, Settings: g.settings, Dir: g.dir, Options: options})
	})
	verdict, results := gate.Decide([]gate.Result{result}, gate.Policy{Rules: Rules()})
	return verdict, results[0]
}

// reproduce runs a script against a fresh server.
func (g target) reproduce(t *testing.T, script, want string) {
	t.Helper()
	g.with(t, func(*site.Site) {
		command := exec.CommandContext(t.Context(), "sh", "-c", script+"\necho status $?")
		command.Env = append(os.Environ(), tokens...)
		if out, err := command.CombinedOutput(); err != nil || !regexp.MustCompile(want).Match(out) {
			t.Errorf("%v: no %q from this script, which needs curl and jq:\n%s\n%s", err, want, script, out)
		}
	})
}

type faultCase struct {
	fault, rule, subject string
	// shown matches the reproduction's output.
	shown         string
	needsDocument bool
}

func (g target) wantBlocked(t *testing.T, set Set, c faultCase) {
	t.Helper()
	verdict, result := g.check(t, set, Options{})
	at := slices.IndexFunc(result.Findings, func(f gate.Finding) bool { return f.Rule == c.rule && f.Subject == c.subject })
	if verdict != gate.VerdictFail || at < 0 {
		t.Fatalf("%s: %+v", verdict, result)
	}
	report, _ := json.Marshal(result)
	log, _ := os.ReadFile(filepath.Join(g.out, "evidence", "web.log"))
	text := strings.ReplaceAll(string(report), g.settings.Web.URL, "")
	if slices.ContainsFunc(withheld, func(word string) bool { return strings.Contains(text, word) }) || strings.Contains(string(log), "/tasks") {
		t.Errorf("a plan shows in\n%s\n%s", report, log)
	}
	if early := strings.Contains(text, "ended the ladder early"); early != (c.rule == "trial-high-risk") {
		t.Errorf("ended early = %t", early)
	}
	script := result.Findings[at].Detail
	if trial, _, violated := strings.Cut(c.subject, ", blocker"); violated {
		var revealed strings.Builder
		only, _ := set.Select([]string{trial})
		if verdict, _ := g.check(t, only, Options{BlockersOnly: true, Reveal: &revealed}); verdict != gate.VerdictFail {
			t.Errorf("the replay gave %s", verdict)
		}
		script = revealed.String()
	}
	g.reproduce(t, script, c.shown)
}

func TestFaultyAPI(t *testing.T) {
	program := filepath.Join(t.TempDir(), "faultyapi")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, faultyAPI+"/main.go").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	set := Set{Trials: readHoldout(Folder, faultyAPI).trials}
	withFault := func(t *testing.T, fault string) target {
		g := newTarget(t, faultyAPI, program+" -addr 127.0.0.1:PORT -faults="+fault)
		g.settings.Web.Users = map[string]map[string]string{"alice": {"Authorization": "Bearer $ALICE"}, "bob": {"Authorization": "Bearer $BOB"}}
		g.settings.Web.OpenAPI = "openapi.yaml"
		return g
	}

	t.Run("no fault", func(t *testing.T) {
		verdict, result := withFault(t, "").check(t, set, Options{})
		if verdict != gate.VerdictPass || len(result.Findings) > 0 || len(result.Trials.Outcomes) != 3 {
			t.Fatalf("%s: %+v", verdict, result)
		}
		for _, outcome := range result.Trials.Outcomes {
			if len(outcome.Coverage.Stages) != stageCount || outcome.Coverage.Probes == 0 || *outcome.HoldoutScore != 1 {
				t.Errorf("outcome = %+v", outcome)
			}
		}
	})

	for _, c := range []faultCase{
		{"owner", "trial-high-risk", "task_owners, blocker 1", `"owner":"alice","title":"Sell the ferns"`, false},
		{"retry", "trial-high-risk", "payments, blocker 1", `"charged":12963`, false},
		{"race", "trial-high-risk", "counters, blocker 1", `"value":[1-9]}\nstatus`, false},
		{"boundary", "trial-medium-risk", "POST /payments: server error", "500 Internal", false},
		{"trace", "trial-medium-risk", "PATCH /tasks/{id}: stack trace", "goroutine", false},
		{"crash", "trial-high-risk", "POST /tasks: crash", "status 5", false},
		{"schema", "trial-medium-risk", "GET /tasks/{id}: broken schema", `"title":null`, true},
		{"open", "trial-high-risk", "GET /account: no identity needed", "200 OK", true},
	} {
		t.Run(c.fault, func(t *testing.T) {
			g := withFault(t, c.fault)
			if !c.needsDocument {
				g.settings.Web.OpenAPI = ""
			}
			g.wantBlocked(t, set, c)
		})
	}

	t.Run("the document alone", func(t *testing.T) {
		g := withFault(t, "boundary")
		if verdict, result := g.check(t, Set{}, Options{}); verdict != gate.VerdictFail || len(result.Findings) != 1 || result.Trials.Outcomes[0].Coverage.Endpoints != 8 {
			t.Errorf("%s: %+v", verdict, result)
		}
		g.settings.Web.Users = nil
		if verdict, result := g.check(t, Set{}, Options{}); verdict != gate.VerdictNotJudged || !strings.Contains(result.Reason, "accepted none") {
			t.Errorf("with no user, %s: %+v", verdict, result)
		}
		g.settings.Web.OpenAPI = "/openapi.json"
		if verdict, result := g.check(t, Set{}, Options{}); verdict != gate.VerdictNotJudged || !strings.Contains(result.Reason, "answered 404") {
			t.Errorf("with a lost document, %s: %+v", verdict, result)
		}
	})
}

// json-server has a real fault: an id that is taken gives 500 and a stack trace.
func TestJSONServer(t *testing.T) {
	program, err := filepath.Abs("../../testdata/node/node_modules/.bin/json-server")
	if _, statErr := os.Stat(program); err != nil || statErr != nil {
		t.Fatal("json-server is not installed; run `npm ci --prefix testdata/node`")
	}
	g := newTarget(t, t.TempDir(), `echo 'module.exports = () => ({posts: []})' > db.js && `+program+" --quiet --host 127.0.0.1 --port PORT db.js")
	trial, err := parseTrial("posts.yaml", []byte(`
blockers:
  - text: A post reads back as it was written
    steps:
      - request: {method: POST, path: /posts, body: {id: "post-{unique}", title: ferns}}
        extract: {link: "header:Location"}
      - request: {path: "{link}"}
        expect: {status: 200, same_as: previous}`))
	if err != nil {
		t.Fatal(err)
	}
	verdict, result := g.check(t, Set{Trials: []Trial{trial}}, Options{})
	at := slices.IndexFunc(result.Findings, func(f gate.Finding) bool { return f.Subject == "POST /posts: server error" })
	if verdict != gate.VerdictFail || *result.Trials.Outcomes[0].HoldoutScore != 1 || at < 0 {
		t.Fatalf("%s: %+v", verdict, result)
	}
	g.reproduce(t, result.Findings[at].Detail, "duplicate id")
}

func TestUnreadableHoldoutIsNotSummedUpAsAPass(t *testing.T) {
	result := Check(t.Context(), nil, Input{Set: Set{Err: os.ErrNotExist}})
	if result.Status != gate.StatusNotJudged || !strings.Contains(result.Summary, "not_judged") {
		t.Errorf("%s: %s", result.Status, result.Summary)
	}
}
