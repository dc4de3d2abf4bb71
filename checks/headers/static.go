package headers

import (
	"path"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// WithoutFile is the result for a static site that has no _headers file. There
// is nothing to audit, which is fine unless the base revision had the file or
// the criteria call for headers. web.Static is relative to dir, a folder of
// the repository.
func WithoutFile(base *git.Tree, dir string, web contract.Web, calledFor bool) gate.Result {
	served := path.Join(dir, web.Static)
	// A built folder is not in git. Site builders copy these folders into it.
	project := path.Dir(served)
	for _, folder := range []string{served, path.Join(project, "public"), path.Join(project, "static")} {
		name := path.Join(folder, site.HeadersFile)
		if _, err := base.Stat(name); err == nil {
			finding := ruleFileRemoved.Finding("The base has " + name + ", but " + served + " is now served without it, so every security header is lost")
			finding.Path = name
			return gate.Result{ID: gate.CheckHeaders, Status: gate.StatusPass, Findings: []gate.Finding{finding}}
		}
	}
	if !calledFor {
		return gate.NotApplicable(gate.CheckHeaders, noHeadersFile(web))
	}
	reason := "the criteria call for security headers, but " + noHeadersFile(web) + ". Set web.start to the real server, or add the file:\n/*"
	for _, required := range requirements {
		reason += "\n  " + required.name + ": " + required.value
	}
	return gate.NotJudged(gate.CheckHeaders, reason)
}

func noHeadersFile(web contract.Web) string {
	return "web.static (" + web.Static + ") has no " + site.HeadersFile + " file, so its headers are up to the host that serves it"
}
