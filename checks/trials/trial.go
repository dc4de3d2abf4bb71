// Package trials holds a running HTTP API to invariants that the author of a
// change does not get to see, and probes it for replies that are always wrong.
package trials

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// documentTrial is the id of the trial that probes the documented operations
// which no other trial reaches.
const documentTrial = "openapi"

var (
	snakeCase = regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*$`)
	separator = regexp.MustCompile(`[^a-z0-9]+`)
	trialKeys = []string{"id", "title", "description", "blockers", "severity", "inspired_by"}
	risks     = []gate.Risk{gate.RiskLow, gate.RiskMedium, gate.RiskHigh}
)

// Trial is the public face of a trial file. Its blockers are withheld.
type Trial struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	InspiredBy  []string `json:"inspired_by,omitempty"`
	// File is the path in the repository, or "" for a trial from outside it.
	File string `json:"file,omitempty"`

	blockers []blocker
}

// blocker is one invariant.
type blocker struct {
	text string
	risk gate.Risk
	// plan has no steps if the blocker is only a sentence.
	plan plan.Plan
	// file is the path in the repository, or an absolute one outside it.
	file string
	// written is the holdout agent's plan, and unplanned why it gave none.
	written   []Step
	unplanned string
}

func (b blocker) planned() bool { return len(b.plan.Steps) > 0 }

// Blockers counts the invariants, and those of them that have a plan.
func (t Trial) Blockers() (all, planned int) {
	for _, b := range t.blockers {
		if b.planned() {
			planned++
		}
	}
	return len(t.blockers), planned
}

// parseTrial reads a file. An error has its name and line, and none of its text.
func parseTrial(name string, text []byte) (Trial, error) {
	document, err := plan.ReadDocument(text)
	var trial Trial
	if err == nil {
		trial, err = decodeTrial(document, strings.TrimSuffix(path.Base(name), path.Ext(name)))
	}
	if fault, ok := errors.AsType[*plan.SyntaxError](err); ok {
		return Trial{}, fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Message)
	}
	return trial, err
}

func decodeTrial(node *yaml.Node, fileName string) (trial Trial, err error) {
	fields, err := plan.Fields(node, "a trial", trialKeys...)
	if err != nil {
		return trial, err
	}
	var errs [5]error
	var risk gate.Risk
	trial.ID, errs[0] = plan.Scalar(fields["id"], "id")
	trial.Title, errs[1] = plan.Scalar(fields["title"], "title")
	trial.Description, errs[2] = plan.Scalar(fields["description"], "description")
	trial.InspiredBy, errs[3] = decodeTexts(fields["inspired_by"])
	risk, errs[4] = decodeRisk(fields["severity"], gate.RiskHigh)
	if err := cmp.Or(errs[:]...); err != nil {
		return trial, err
	}
	trial.ID = cmp.Or(trial.ID, idFrom(fileName))
	trial.Title, trial.Description = cmp.Or(strings.TrimSpace(trial.Title), trial.ID), strings.TrimSpace(trial.Description)
	if !snakeCase.MatchString(trial.ID) || trial.ID == documentTrial {
		return trial, plan.Fault(cmp.Or(fields["id"], node), "the id must be in snake case, such as task_owners, and not %s", documentTrial)
	}

	list := fields["blockers"]
	if list == nil || list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		return trial, plan.Fault(cmp.Or(list, node), "a trial needs blockers: a list of sentences, each perhaps with steps")
	}
	for _, item := range list.Content {
		decoded, err := decodeBlocker(item, risk)
		if err != nil {
			return trial, err
		}
		trial.blockers = append(trial.blockers, decoded)
	}
	return trial, nil
}

func idFrom(name string) string {
	return strings.Trim(separator.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

func decodeBlocker(node *yaml.Node, risk gate.Risk) (decoded blocker, err error) {
	keys := []string{"text", "severity", "steps"}
	fields := map[string]*yaml.Node{"text": node}
	switch {
	case node.Kind != yaml.MappingNode:
	case len(node.Content) == 2 && !slices.Contains(keys, node.Content[0].Value) && node.Content[1].Kind == yaml.ScalarNode:
		// YAML reads a sentence that holds a colon as a mapping.
		return blocker{text: node.Content[0].Value + ": " + node.Content[1].Value, risk: risk}, nil
	default:
		if fields, err = plan.Fields(node, "a blocker", keys...); err != nil {
			return decoded, err
		}
	}
	if decoded.text, err = plan.Scalar(fields["text"], "a blocker's sentence"); err != nil {
		return decoded, err
	}
	if decoded.text = strings.Join(strings.Fields(decoded.text), " "); decoded.text == "" {
		return decoded, plan.Fault(node, "the blocker has no text; say in a sentence what must hold")
	}
	if decoded.risk, err = decodeRisk(fields["severity"], risk); err == nil && fields["steps"] != nil {
		decoded.plan, err = plan.Parse(fields["steps"])
	}
	return decoded, err
}

func decodeRisk(node *yaml.Node, fallback gate.Risk) (gate.Risk, error) {
	if node == nil {
		return fallback, nil
	}
	risk := gate.Risk(strings.ToLower(node.Value))
	if !slices.Contains(risks, risk) {
		return "", plan.Fault(node, "severity must be low, medium or high")
	}
	return risk, nil
}

func decodeTexts(node *yaml.Node) ([]string, error) {
	items := []*yaml.Node{node}
	if node != nil && node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var texts []string
	for _, item := range items {
		text, err := plan.Scalar(item, "inspired_by")
		if err != nil {
			return nil, err
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts, nil
}

func compareRisks(a, b gate.Risk) int { return slices.Index(risks, a) - slices.Index(risks, b) }
