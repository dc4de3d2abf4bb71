package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Drafts are trial files for a person to read and keep.
type Drafts struct {
	Files []DraftFile
	// Notes says what was assumed or left out.
	Notes []string
}

// DraftFile is the text of one trial.
type DraftFile struct {
	ID       string
	Blockers int
	Text     []byte
}

type draft struct {
	ID          string         `json:"id" jsonschema:"in snake case, such as task_owners"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Severity    gate.Risk      `json:"severity,omitempty" jsonschema:"low, medium or high, for a violated blocker; high if left out"`
	Blockers    []draftBlocker `json:"blockers"`
}

type draftBlocker struct {
	Text  string `json:"text"`
	Steps []Step `json:"steps,omitempty"`
}

var topics = map[probe.Topic]draft{
	probe.Identity:   {Title: "Who may reach %s", Description: "Probe how the operations under %s treat a caller's identity."},
	probe.Owners:     {Title: "How %s is shared", Description: "Probe how the records under %s are shared between users."},
	probe.Boundaries: {Title: "What %s accepts", Description: "Probe the values that the operations under %s take.", Severity: gate.RiskMedium},
}

// DraftFromDocument derives trials from the OpenAPI file web.OpenAPI in dir.
func DraftFromDocument(ctx context.Context, dir string, web contract.Web) (Drafts, error) {
	api, err := loadDocument(ctx, nil, Input{Dir: dir, Settings: contract.Settings{Web: web}})
	if err != nil {
		return Drafts{}, err
	}
	var notes []string
	users := slices.Sorted(maps.Keys(web.Users))
	if len(users) == 0 {
		users = []string{"alice", "bob"}
		notes = append(notes, "The contract has no web.users, so the plans act as alice and bob. Add them, as in `alice: {Authorization: $ALICE}`.")
	} else if len(users) == 1 {
		users = append(slices.Clone(users), "")
		notes = append(notes, "Nothing was drafted about another user's records: that takes a second user under web.users.")
	}
	found, shared := api.Drafts(users[0], users[1])
	if len(shared) > 0 {
		notes = append(notes, "The document shows no owner for "+strings.Join(shared, ", ")+", so those records are taken to be shared between users.")
	}
	if len(found) == 0 {
		return Drafts{}, errors.New("the document has no secured operation, limit or required field to draft from; add them, or draft from prose with --spec")
	}
	var trials []draft
	for _, invariant := range found {
		id := idFrom(invariant.Resource + "_" + string(invariant.Topic))
		at := slices.IndexFunc(trials, func(d draft) bool { return d.ID == id })
		if at < 0 {
			topic, name := topics[invariant.Topic], "/"+invariant.Resource
			at, trials = len(trials), append(trials, draft{id, fmt.Sprintf(topic.Title, name), fmt.Sprintf(topic.Description, name), topic.Severity, nil})
		}
		trials[at].Blockers = append(trials[at].Blockers, draftBlocker{invariant.Text, invariant.Steps})
	}
	files, err := encodeDrafts(trials, users, "Drafted from the OpenAPI document.")
	return Drafts{files, notes}, err
}

// DraftFromProse has an agent turn a specification into trials.
func DraftFromProse(ctx context.Context, change *git.Change, drafter agent.Agent, surface Surface, specification string) (Drafts, error) {
	type answer struct {
		Trials []draft `json:"trials"`
	}
	var drafts Drafts
	_, err := askBlind(ctx, change, drafter, drafterPrompt(surface, specification), func(given answer) (err error) {
		if len(given.Trials) == 0 {
			return errors.New("it has no trial")
		}
		drafts.Files, err = encodeDrafts(given.Trials, surface.Users, "Drafted by a model from a specification.")
		return err
	})
	return drafts, err
}

func encodeDrafts(trials []draft, users []string, origin string) ([]DraftFile, error) {
	if len(trials) > maxFiles {
		return nil, fmt.Errorf("that makes %d trials, and a folder may hold %d; draft from a part", len(trials), maxFiles)
	}
	var files []DraftFile
	for _, trial := range trials {
		text, err := trial.encode(users, origin)
		if slices.ContainsFunc(files, func(file DraftFile) bool { return file.ID == trial.ID }) {
			err = errors.New("another trial has the same id")
		}
		if err != nil {
			return nil, fmt.Errorf("the trial %q: %w", trial.ID, err)
		}
		files = append(files, DraftFile{trial.ID, len(trial.Blockers), text})
	}
	return files, nil
}

func (d draft) encode(users []string, origin string) ([]byte, error) {
	// The id becomes a file's name.
	if d.ID == "" || d.ID != idFrom(d.ID) || len(d.ID) > 100 {
		return nil, errors.New("the id must be short and in snake case")
	}
	blockers := &yaml.Node{Kind: yaml.SequenceNode}
	for n, b := range d.Blockers {
		item := scalar(b.Text)
		if len(b.Steps) > 0 {
			_, unusable := compile(b.Steps, users)
			steps, err := plan.Node(b.Steps)
			if err := cmp.Or(unusable, err); err != nil {
				return nil, fmt.Errorf("blocker %d, %w", n+1, err)
			}
			item = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar("text"), item, scalar("steps"), steps}}
		}
		blockers.Content = append(blockers.Content, item)
	}
	return encodeTrial(&yaml.Node{Kind: yaml.MappingNode, HeadComment: origin, Content: []*yaml.Node{
		scalar("id"), scalar(d.ID), scalar("title"), scalar(d.Title), scalar("description"), scalar(d.Description),
		scalar("severity"), scalar(string(cmp.Or(d.Severity, gate.RiskHigh))), scalar("blockers"), blockers,
	}})
}
