package crossrun

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
)

// results is one run of one mix.
type results struct {
	cases []testrun.Case
	// causes are the red cases, less the groups that hold them.
	causes []testrun.Case
	byID   map[testID]testrun.Case
	files  map[string]bool
	log    string
	// crashed says that the run gave no account of its tests.
	crashed bool
}

type testID struct{ unit, name string }

func idOf(test testrun.Case) testID { return testID{unit(test.File), test.Name} }

// unit is what must hold a test for it to be the same test. In Go that is the
// package, whose tests can move between its files.
func unit(file string) string {
	if path.Ext(file) == ".go" {
		return path.Dir(file)
	}
	return file
}

// newResults takes the scratch tree's path out of the messages. Of tests that
// share a name, a red one stands for all.
func newResults(report testrun.Report, log, root string) *results {
	cases := report.Cases
	r := &results{cases: cases, crashed: report.Crashed, byID: map[testID]testrun.Case{}, files: map[string]bool{}, log: log}
	for i := range cases {
		test := &cases[i]
		test.Message = strings.ReplaceAll(test.Message, root+"/", "")
		r.files[test.File] = true
		if earlier := r.byID[idOf(*test)].Status; !earlier.Red() && (earlier != testrun.Passed || test.Status.Red()) {
			r.byID[idOf(*test)] = *test
		}
	}
	r.causes = testrun.Causes(cases)
	return r
}

// of is a test's result in this run. A test that was not reported takes that
// of a file that did not load, or of a group that was skipped.
func (r *results) of(test testrun.Case) testrun.Case {
	if found, ok := r.byID[idOf(test)]; ok {
		return found
	}
	for name := test.Name; strings.Contains(name, testrun.Separator); {
		name = name[:strings.LastIndex(name, testrun.Separator)]
		if group := r.byID[testID{unit(test.File), name}]; group.Status == testrun.Skipped {
			return group
		}
	}
	if whole, ok := r.byID[testID{unit: unit(test.File)}]; ok {
		return whole
	}
	// Go packages fail one by one, but a crate or a whole run fails for all under it.
	for dir := path.Dir(test.File); ; dir = path.Dir(dir) {
		if whole, ok := r.byID[testID{unit: dir}]; ok && (path.Ext(test.File) != ".go" || len(r.cases) == 1) {
			return whole
		}
		if dir == path.Dir(dir) {
			return testrun.Case{}
		}
	}
}

// has reports whether the runner reported this very test.
func (r *results) has(test testrun.Case) bool {
	_, ok := r.byID[idOf(test)]
	return ok
}

// allPassIn reports whether there are tests, and each passes here and in other.
func (r *results) allPassIn(other *results) bool {
	return len(r.cases) > 0 && !slices.ContainsFunc(r.cases, func(t testrun.Case) bool {
		return t.Status != testrun.Passed || other.of(t).Status != testrun.Passed
	})
}

// isBroken reports whether nothing could be loaded.
func (r *results) isBroken() bool {
	return len(r.cases) > 0 && !slices.ContainsFunc(r.cases, func(t testrun.Case) bool { return t.Status != testrun.Broken })
}

// trouble is the first failure's message.
func (r *results) trouble() string {
	if len(r.causes) == 0 {
		return ""
	}
	return strings.TrimSpace(r.causes[0].Name + "\n" + r.causes[0].Message)
}

var varying = regexp.MustCompile(`0x[0-9a-f]+|[\d.]+ ?m?s\b`)

// failAlike reports whether two results are the same failure.
func failAlike(a, b testrun.Case) bool {
	return a.Status.Red() && b.Status.Red() && a.Name != "" && varying.ReplaceAllString(a.Message, "") == varying.ReplaceAllString(b.Message, "")
}
