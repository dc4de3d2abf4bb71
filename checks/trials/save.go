package trials

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// SavePlan writes steps under a blocker's sentence in its file on disk.
func (s Set) SavePlan(trialID string, number int, steps []Step) error {
	trial, _ := s.Find(trialID)
	if number < 1 || number > len(trial.blockers) {
		return errors.New("the trial no longer has that blocker")
	}
	b := trial.blockers[number-1]
	if !filepath.IsAbs(b.file) {
		b.file = filepath.Join(s.root, b.file)
	}
	err := rewrite(b.file, func(text []byte) ([]byte, error) { return withSteps(text, b.text, steps) })
	if fault, ok := errors.AsType[*os.PathError](err); ok {
		return fault.Err // A report should not lead to a holdout folder.
	}
	return err
}

// savePlans saves the holdout agent's plans that judged their blockers.
func (s Set) savePlans(ladders []*ladder, result *gate.Result) {
	for t, trial := range s.Trials {
		for n, b := range trial.blockers {
			if b.written == nil || !ladders[t].Blockers[n].judged() {
				continue
			}
			name := fmt.Sprintf("%s, blocker %d", trial.ID, n+1)
			if err := s.SavePlan(trial.ID, n+1, b.written); err != nil {
				result.MarkNotJudged(fmt.Sprintf("%s: its plan could not be saved (%v); check that the trial's file is on disk and can be written", name, err))
			} else {
				result.Notes = append(result.Notes, name+": a model's plan was saved into the trial's file. Read it before you commit it.")
			}
		}
	}
}

// rewrite replaces a file in one step.
func rewrite(name string, edit func([]byte) ([]byte, error)) error {
	info, err := os.Lstat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	text, err := readStart(name)
	if err == nil {
		text, err = edit(text)
	}
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".draft-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // After the rename there is nothing to remove.
	_, err = draft.Write(text)
	if err := errors.Join(err, draft.Chmod(info.Mode()), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}

// withSteps keeps the file's comments and anchors.
func withSteps(text []byte, sentence string, steps []Step) ([]byte, error) {
	trial, err := parseTrial("trial.yaml", text)
	at := slices.IndexFunc(trial.blockers, func(b blocker) bool { return b.text == sentence && !b.planned() })
	var document yaml.Node
	if err != nil || at < 0 || yaml.Unmarshal(text, &document) != nil {
		return nil, errors.New("the file no longer has the sentence on its own")
	}
	fields, _ := plan.Fields(document.Content[0], "a trial", trialKeys...)
	list, err := plan.Node(steps)
	if err != nil {
		return nil, err
	}
	if fields["blockers"] == nil || at >= len(fields["blockers"].Content) {
		return nil, errors.New("its blockers are an alias")
	}
	item := fields["blockers"].Content[at]
	if keys, _ := plan.Fields(item, "a blocker", "text", "severity"); keys["text"] == nil {
		said := scalar(sentence)
		said.LineComment = item.LineComment
		*item = yaml.Node{Kind: yaml.MappingNode, HeadComment: item.HeadComment, FootComment: item.FootComment, Content: []*yaml.Node{scalar("text"), said}}
	}
	item.Style, item.Content = 0, append(item.Content, scalar("steps"), list)
	fields["blockers"].Style = 0
	return encodeTrial(&document)
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// encodeTrial gives only text that loads.
func encodeTrial(document *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := parseTrial("trial.yaml", text.Bytes())
	return text.Bytes(), err
}
