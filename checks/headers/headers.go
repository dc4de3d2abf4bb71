// Package headers audits the security headers of an app's pages, reading each
// as a browser does.
package headers

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const pagesAtOnce = 4

// foreignOrigins are origins that no app has reason to trust. They are only
// sent as a header's value. Any site can have "null", through a sandboxed frame.
var foreignOrigins = []string{"https://gauntlet-probe.invalid", "null"}

// observation is what was seen of one page.
type observation struct {
	requested string
	page      site.Page
	// err says why the page cannot be judged.
	err      error
	signedIn bool
	// trustedOrigin is a foreign origin that may read the page with credentials.
	trustedOrigin string
}

// Check audits every page of the app.
func Check(ctx context.Context, app *site.Site, web contract.Web) gate.Result {
	if app.LacksHeadersFile() {
		return gate.NotApplicable(gate.CheckHeaders, noHeadersFile(web))
	}
	pages := app.Pages()
	seen := make([]observation, len(pages))
	var group errgroup.Group
	group.SetLimit(pagesAtOnce)
	for i, address := range pages {
		group.Go(func() error {
			seen[i] = observe(ctx, app, address)
			return nil
		})
	}
	_ = group.Wait() // Each page keeps its own error.

	result := judge(seen, web.Headers)
	result.Notes = append(result.Notes, app.Notes()...)
	if ctx.Err() != nil {
		result.Status, result.Reason = gate.StatusNotJudged, "the run was stopped before every page was read"
	}
	return result
}

func observe(ctx context.Context, app *site.Site, address string) observation {
	seen := observation{requested: address, signedIn: app.SignsIn()}
	if seen.page, seen.err = app.Visit(ctx, address, nil); seen.err != nil {
		return seen
	}
	if seen.err = app.CheckArrival(address, seen.page.URL, seen.page.Status); seen.err != nil {
		return seen
	}
	for _, origin := range foreignOrigins {
		// A server that hangs up on a foreign origin does not trust it.
		reply, err := app.Visit(ctx, seen.page.URL, http.Header{"Origin": {origin}})
		if err == nil && sent(reply.Header, "Access-Control-Allow-Origin") == origin && sent(reply.Header, "Access-Control-Allow-Credentials") == "true" {
			seen.trustedOrigin = origin
			break
		}
	}
	return seen
}

func judge(observations []observation, audit contract.HeaderAudit) gate.Result {
	result := gate.Result{ID: gate.CheckHeaders, Status: gate.StatusPass}
	var found causes
	judged := 0
	for _, seen := range observations {
		if seen.err != nil {
			result.MarkNotJudged(seen.err.Error())
			continue
		}
		judged++
		for _, required := range requirements {
			outcome, findings := required.apply(seen, audit)
			result.Headers = append(result.Headers, outcome)
			found.add(seen.requested, findings)
		}
		found.add(seen.requested, slices.DeleteFunc(advise(seen), func(f gate.Finding) bool { return audit.Exempts(f.Header) }))
	}
	result.Findings = found.findings()
	result.Summary = phrase.Count(judged, "page")
	if len(audit.Exempt) > 0 {
		result.Notes = append(result.Notes, "Exempt by web.headers.exempt: "+strings.Join(audit.Exempt, ", ")+".")
	}
	if audit.AllowSameOrigin {
		result.Notes = append(result.Notes, "Same-origin framing (SAMEORIGIN) is allowed by web.headers.allow_sameorigin.")
	}
	return result
}

func (r requirement) apply(seen observation, audit contract.HeaderAudit) (gate.HeaderOutcome, []gate.Finding) {
	outcome := gate.HeaderOutcome{URL: seen.requested, Header: strings.ToLower(r.name), Value: sent(seen.page.Header, r.name)}
	if audit.Exempts(r.name) {
		outcome.Status, outcome.Note = gate.StatusNotApplicable, "exempt by web.headers.exempt"
		return outcome, nil
	}
	read := r.judge(seen.page, audit)
	if read.fault == "" {
		outcome.Status, outcome.Note = gate.StatusPass, read.note
		return outcome, nil
	}
	outcome.Status, outcome.Note = gate.StatusFail, strings.TrimPrefix(read.fault, "is ")

	rule := ruleWeak
	if strings.HasPrefix(read.fault, absent) {
		rule = ruleMissing
	}
	finding := about(rule, r.name, read.fault)
	if finding.Remedy = read.cure; read.cure == "" {
		finding.Remedy = "Send `" + r.name + ": " + r.value + "`"
	}
	if outcome.Value != "" {
		finding.Detail = r.name + ": " + outcome.Value
	}
	return outcome, []gate.Finding{finding}
}
