package command

import (
	"regexp"
	"strings"
)

var (
	actionAffix = regexp.MustCompile(`^(gh-|github-)?actions?-|-(gh-|github-)?actions?$`)
	scanName    = regexp.MustCompile(`\b(scan\w*|sast|dependency-review)\b`)
	// wholePipeline matches a name that says which kind of project it is for, and no more.
	wholePipeline = regexp.MustCompile(`^((reusable|shared|build|main|pipeline|pr|pull|request|go|golang|node|nodejs|js|python|rust|java|maven|gradle|ruby|php|dotnet)(-|$))+$`)
)

// standsAlone lists the programs whose name alone says that they check.
func standsAlone(visit func(name string, kind Kind) bool) {
	for _, p := range programs() {
		for _, call := range p.Calls {
			if p.Needs == "" && !strings.Contains(call, " ") && p.kind != Build && !visit(call, p.kind) {
				return
			}
		}
	}
}

// ProgramOfAction returns the checking program after which a published action is named, if any.
func ProgramOfAction(action string) string {
	stem := actionAffix.ReplaceAllString(action, "")
	for name := range standsAlone {
		if name == stem {
			return name
		}
	}
	return ""
}

// GuessRemote returns the check that the name of a workflow in another repository promises.
func GuessRemote(name string) []Check {
	words := strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
	kind := KindOfName(name)
	if kind == "" && !notACheck.MatchString(words) {
		kind = kindOfRemote(words)
	}
	if kind == "" {
		return nil
	}
	return []Check{{Name: "shared/" + name, Kind: kind, Guessed: true, Remote: true}}
}

func kindOfRemote(words string) Kind {
	for name, kind := range standsAlone {
		if strings.Contains("-"+words+"-", "-"+name+"-") {
			return kind
		}
	}
	switch {
	case scanName.MatchString(words):
		return Audit
	case wholePipeline.MatchString(words):
		return Build
	}
	return ""
}
