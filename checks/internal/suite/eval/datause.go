package eval

import (
	"maps"
	"slices"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// DataUse is what the tests that were read make of one data file.
type DataUse struct {
	// Table says that some of its rows are tests.
	Table bool
	// Inputs holds the hashes of the parts that are plain input.
	Inputs map[uint64]bool
}

// dataUses gathers the uses of the files that a workspace watches.
type dataUses struct {
	sync.Mutex
	byPath map[string]*DataUse
}

// Watch returns the use of a data file, which fills in as tests are read. Call it before Tests.
func (w *Workspace) Watch(name string) *DataUse {
	if w.uses.byPath == nil {
		w.uses.byPath = map[string]*DataUse{}
	}
	w.uses.byPath[name] = &DataUse{Inputs: map[uint64]bool{}}
	return w.uses.byPath[name]
}

func (u *dataUses) note(name string, update func(*DataUse)) {
	if use := u.byPath[name]; use != nil {
		u.Lock()
		defer u.Unlock()
		update(use)
	}
}

// plainData lists the files that were opened for loops that gave no tests.
func (m *machine) plainData() map[string]bool {
	plain := maps.Clone(m.data.opened)
	maps.DeleteFunc(plain, func(name string, _ bool) bool { return m.data.tables[name] })
	return plain
}

// dropLoading takes the fetching of tables out of the tests, as an inline table has none.
func (m *machine) dropLoading() {
	if len(m.data.tables) == 0 {
		return
	}
	isLoading := func(v *value) bool {
		whole := origin(v)
		return m.data.tables[m.data.loads[whole.Hash]] || whole.Kind != tree.KindCall && m.data.tables[m.data.cells[m.content(whole)]]
	}
	m.tests = slices.DeleteFunc(m.tests, func(test *suite.Test) bool {
		checks, kept := len(test.Checks), make([]int, 1, len(test.Steps)+1)
		test.Steps = slices.DeleteFunc(slices.Clone(test.Steps), func(step suite.Step) bool {
			loading := isLoading(step.Value)
			if kept = append(kept, kept[len(kept)-1]); !loading {
				kept[len(kept)-1]++
			}
			return loading
		})
		test.Checks = slices.DeleteFunc(test.Checks, func(check suite.Check) bool { return isLoading(check.Subject) })
		for i := range test.Checks {
			test.Checks[i].After = kept[min(test.Checks[i].After, len(kept)-1)]
		}
		return checks > 0 && len(test.Checks) == 0 && test.Exit == nil
	})
}

// noteDataUses tells the workspace how the tests use the files that it watches.
func (m *machine) noteDataUses() {
	if len(m.workspace.uses.byPath) == 0 {
		return
	}
	for name, isTable := range m.data.tables {
		m.workspace.uses.note(name, func(use *DataUse) { use.Table = use.Table || isTable })
	}
	seen := map[*value]bool{}
	for _, test := range m.tests {
		for _, step := range test.Steps {
			m.noteInputs(step.Value, seen)
		}
		for _, check := range test.Checks {
			m.noteInputs(check.Subject, seen)
			m.noteInputs(check.Expected, seen)
		}
	}
}

func (m *machine) noteInputs(v *value, seen map[*value]bool) {
	if v == nil || seen[v] || m.data.cells[v] != "" {
		return
	}
	seen[v] = true
	input := m.content(v)
	if input == nil {
		for _, arg := range v.Args {
			m.noteInputs(arg, seen)
		}
	}
	if input == nil && v.Kind == tree.KindCall {
		// Code that is given a file's name may read all of it.
		if name := m.fileNamedIn(v); !m.data.tables[name] {
			input = m.document(name, datafile.Document)
		}
	}
	if input != nil {
		m.workspace.uses.note(m.data.cells[input], func(use *DataUse) { use.Inputs[input.Hash] = true })
	}
}
