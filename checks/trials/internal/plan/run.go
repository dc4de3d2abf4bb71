package plan

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
)

const planTimeout = 2 * time.Minute

// Outcome is what happened when a plan was run.
type Outcome struct {
	// Steps has an entry for each step that was sent.
	Steps []StepOutcome
	// Values holds the inputs and all that was extracted.
	Values map[string]Value
	// Held and Failed count assertions. After an error, some are in neither.
	Held, Failed int
	// Err says why the plan stopped short.
	Err error
}

// StepOutcome is what one step got.
type StepOutcome struct {
	Replies []Reply
	// Misses describes the assertions that failed. It gives the plan away.
	Misses []string
	// locations says where each extracted JSON value was, as a jq filter.
	locations map[string]string
}

// run is one plan in progress.
type run struct {
	app      *site.Site
	visitors map[string]visitor
	outcome  Outcome
}

// Run sends a plan to the app. A failed assertion does not stop it. Each user
// starts with an empty cookie jar.
func Run(ctx context.Context, app *site.Site, p Plan) Outcome {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	r := run{app: app, visitors: map[string]visitor{}}
	r.outcome.Values = map[string]Value{nameUnique: strings.ToLower(rand.Text()[:12]), nameIndex: Number(1)}
	maps.Copy(r.outcome.Values, p.Inputs)
	for _, step := range p.Steps {
		if r.visitors[step.User], r.outcome.Err = newVisitor(app, step.User); r.outcome.Err != nil {
			return r.outcome
		}
	}
	for rest := p.Steps; len(rest) > 0 && r.outcome.Err == nil; {
		size := 1
		for size < len(rest) && rest[size].WithPrevious {
			size++
		}
		r.outcome.Err = r.runBatch(ctx, rest[:size])
		rest = rest[size:]
	}
	return r.outcome
}

func (r *run) runBatch(ctx context.Context, batch []Step) error {
	first := len(r.outcome.Steps)
	sent := make([]StepOutcome, len(batch))
	var sends []func()
	for i, step := range batch {
		sent[i] = StepOutcome{Replies: make([]Reply, step.times()), locations: map[string]string{}}
		for n := range step.times() {
			ready, err := step.Request.prepare(r.app, r.valuesFor(n))
			if err != nil {
				return fmt.Errorf("step %d: %w", first+i+1, err)
			}
			sends = append(sends, func() { sent[i].Replies[n] = r.visitors[step.User].send(ctx, step.Request, ready) })
		}
	}
	if batch[0].Parallel {
		atOnce(sends)
	} else {
		for _, send := range sends {
			send()
		}
	}
	r.outcome.Steps = append(r.outcome.Steps, sent...)

	for _, stage := range []func(Step, *StepOutcome) error{requireReplies, r.assert, r.extract} {
		for i, step := range batch {
			if err := stage(step, &r.outcome.Steps[first+i]); err != nil {
				return fmt.Errorf("step %d: %w", first+i+1, err)
			}
		}
	}
	return nil
}

func (r *run) valuesFor(repeat int) values {
	return values(r.outcome.Values).with(nameIndex, Number(repeat+1))
}

func atOnce(sends []func()) {
	var group sync.WaitGroup
	start := make(chan struct{})
	for _, send := range sends {
		group.Go(func() {
			<-start
			send()
		})
	}
	close(start)
	group.Wait()
}

func requireReplies(_ Step, got *StepOutcome) error {
	for _, reply := range got.Replies {
		if reply.Err != nil {
			return reply.Err
		}
	}
	return nil
}

func (r *run) assert(step Step, got *StepOutcome) error {
	spoiled := map[int]bool{}
	for _, assertion := range step.Expect {
		miss := ""
		for n, reply := range got.Replies {
			known := r.valuesFor(n)
			earlier := func(index int) reading { return assertion.Subject.read(r.outcome.Steps[index].Replies[0], known) }
			if seen := assertion.Subject.read(reply, known); assertion.Matcher.test(seen, scope{known, earlier}) != yes {
				spoiled[n], miss = true, describeMiss(assertion.Subject, seen)
			}
		}
		if miss != "" && step.Count == nil {
			got.Misses = append(got.Misses, miss)
		}
	}
	met := reading{value: Number(len(got.Replies) - len(spoiled)), found: true}
	if step.Count != nil && step.Count.test(met, scope{r.valuesFor(0), func(int) reading { return reading{} }}) != yes {
		got.Misses = []string{fmt.Sprintf("count was %v", met.value)}
	}
	r.outcome.Failed += len(got.Misses)
	r.outcome.Held += step.assertions() - len(got.Misses)
	return nil
}

func describeMiss(subject Subject, seen reading) string {
	if !seen.found {
		return subject.String() + " was not in the reply"
	}
	return fmt.Sprintf("%s was %.200s", subject, encodeJSON(seen.value))
}

// extract takes each value from the first reply that has it.
func (r *run) extract(step Step, got *StepOutcome) error {
	for _, name := range slices.Sorted(maps.Keys(step.Extract)) {
		var seen reading
		if !slices.ContainsFunc(got.Replies, func(reply Reply) bool {
			seen = step.Extract[name].read(reply, r.outcome.Values)
			return seen.exists() && seen.value != nil
		}) {
			return errors.New("a value to extract is missing from the reply, whose status was " + Text(Number(got.Replies[0].Status)))
		}
		if list, ok := seen.value.([]Value); ok && seen.matches {
			seen.value = list[0]
		}
		r.outcome.Values[name], got.locations[name] = seen.value, seen.location
	}
	return nil
}
