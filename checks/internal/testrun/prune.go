package testrun

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
)

// maxPrunings bounds the rounds of pruning. A helper that goes takes its
// callers with it in the next round, and they their imports.
const maxPrunings = 5

// salvage takes up again the files or Go packages that did not load, without
// their parts that name code which is not there. Otherwise one test of a
// renamed function would hide what all the others do.
func (i Invocation) salvage(ctx context.Context, workspace Workspace, r request, whole Report) (_ Report, err error) {
	p := &pruner{root: workspace.Root, place: r.place, originals: map[string][]byte{}}
	defer func() { err = errors.Join(err, p.restore()) }()
	last := whole
	for round := 0; round < maxPrunings && len(unloaded(last)) > 0; round++ {
		before := p.edits
		if err := i.runner.prune(p, last); err != nil {
			return whole, err
		}
		if p.edits == before || p.tookAll(r.GoTests) {
			break
		}
		r.Files, r.allErrors = slices.Sorted(maps.Keys(p.originals)), true
		if last, err = i.pastPanics(ctx, workspace, r); err != nil {
			return whole, err
		}
	}
	for _, place := range unloaded(whole) {
		inside := func(c Case) bool { return c.Name != "" && (c.File == place || path.Dir(c.File) == place) }
		if slices.ContainsFunc(last.Cases, inside) && !slices.Contains(unloaded(last), place) {
			others := slices.DeleteFunc(slices.Clone(whole.Cases), func(c Case) bool { return c.Name == "" && c.File == place })
			own := slices.DeleteFunc(slices.Concat(last.Cases, p.lost), func(c Case) bool { return !inside(c) })
			whole.Cases = slices.Concat(others, own)
		}
	}
	return whole, nil
}

// unloaded lists the files, or folders of Go packages, that failed as a whole.
func unloaded(report Report) (places []string) {
	for _, c := range report.Cases {
		if c.Name == "" && c.Status.Red() {
			places = append(places, c.File)
		}
	}
	return places
}

// pruner edits test files in a scratch tree for the length of one run. An edit
// must keep every line's number.
type pruner struct {
	root      *os.Root
	place     Place
	originals map[string][]byte
	edits     int
	// lost are the tests that were taken out.
	lost []Case
}

func (p *pruner) edit(file string, change func(text []byte) []byte) error {
	text, err := p.root.ReadFile(file)
	if err != nil {
		return err
	}
	changed := change(text)
	if bytes.Equal(changed, text) {
		return nil
	}
	if p.edits++; p.originals[file] == nil {
		p.originals[file] = text
	}
	return p.root.WriteFile(file, changed, 0o644)
}

func (p *pruner) restore() (err error) {
	for file, text := range p.originals {
		err = errors.Join(err, p.root.WriteFile(file, text, 0o644))
	}
	return err
}
