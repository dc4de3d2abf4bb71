package critic_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/critic"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// says is a critic with four scores and more fields, which the shell expands.
func says(correctness, diff, edges, architecture float64, more string) string {
	return fmt.Sprintf(`cat <<END
{"scores": {"correctness": %v, "minimal_diff": %v, "edge_cases": %v, "architecture": %v}, "biggest_gap": "no empty case"%s}
END`, correctness, diff, edges, architecture, more)
}

func input(t *testing.T, script string) critic.Input {
	base := gittest.Files{"sum.py": "pass\n", "reference/sum.py": "REFERENCE\n", ".gauntlet/trials/a.yaml": "REFERENCE\n"}
	head := gittest.Files{"sum.py": "CANDIDATE\n", "reference/sum.py": "REFERENCE\n", ".gauntlet/trials/a.yaml": "REFERENCE\n"}
	return critic.Input{Change: gittest.Change(t, base, head), Critic: agent.Agent{Role: "critic", Command: script}, BuilderModel: "small"}
}

func TestScoresAreWeighedByTheGate(t *testing.T) {
	tests := map[string]struct{ script, want string }{
		"weights":            {says(9, 8, 7, 9, `, "model": "large", "score": 10`), "pass 8.35 full 1"},
		"exactly nine":       {says(9, 9, 9, 9, `, "model": "Small"`), "pass 9 reduced 0"},
		"a hair below":       {says(9, 9, 9, 8.99, ""), "pass 8.99 reduced 1"},
		"beyond the scale":   {says(11, 9, 9, 9, ""), "not_judged"},
		"a score is missing": {`echo '{"scores": {"correctness": 10}, "biggest_gap": ""}'`, "not_judged"},
		"no critic":          {"", "not_applicable"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			result := critic.Check(t.Context(), input(t, test.script))
			got := string(result.Status)
			if critique := result.Critique; critique != nil {
				got += fmt.Sprintf(" %v %s %d", critique.Score, critique.Identity.Independence, len(result.Findings))
			}
			if got != test.want {
				t.Errorf("got %q (%s), want %q", got, result.Reason, test.want)
			}
		})
	}
}

// picksReference picks the side that holds the bar, and reports the letter.
var picksReference = `pick=B; if grep -A1 -e '^--- A ' | grep REFERENCE >/dev/null; then pick=A; fi; ` + says(9, 9, 9, 9, `, "pick": "$pick", "model": "$pick"`)

func TestTheBarIsComparedBlind(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "REFERENCE") }))
	defer server.Close()
	in := input(t, picksReference)
	for _, bar := range []string{"The one in `reference/`.", "[Theirs](" + server.URL + "/sum)"} {
		in.Contract = contract.Effective{Bar: bar}
		letters := map[string]bool{}
		for try := 0; try < 50 && len(letters) < 2; try++ {
			result := critic.Check(t.Context(), in)
			if result.Critique == nil || result.Critique.Pick != "bar" {
				t.Fatalf("%s: got %+v", bar, result)
			}
			letters[result.Critique.Identity.Model] = true
		}
		if len(letters) < 2 {
			t.Errorf("%s: the bar was always %v", bar, letters)
		}
	}
}

func TestABarThatCannotBeFetchedIsSaid(t *testing.T) {
	in := input(t, picksReference)
	for _, bar := range []string{"The reference checkout of a big shop", ".gauntlet/trials/a.yaml"} {
		in.Contract = contract.Effective{Bar: bar}
		result := critic.Check(t.Context(), in)
		if result.Status != gate.StatusPass || result.Critique.Pick != "" || !strings.Contains(result.Notes[0], "no comparison") {
			t.Errorf("%s: got %+v", bar, result)
		}
	}
}
