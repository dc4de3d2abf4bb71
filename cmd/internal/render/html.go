package render

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

var (
	//go:embed report.html
	pageTemplate string
	//go:embed report.css
	pageStyle string
)

const (
	// maxPictureBytes and maxPageFindings keep the page small enough to open.
	maxPictureBytes = 24 << 20
	maxPageFindings = 1000
)

type pageData struct {
	gate.Report
	Style                      template.CSS
	Standing, Tallies, Compare string
	Bar, Fraction, Next        string
	Listed                     []gate.Finding
	Unlisted                   int
	Rounds                     []ledger.Round
	Chart                      chart
}

// HTML is the report as one page that needs no network and runs no script.
// Screenshots are read from the output folder and embedded.
func HTML(report gate.Report, history ledger.Ledger, folder fs.FS) ([]byte, error) {
	pictures := &gallery{folder: folder, budget: maxPictureBytes}
	page, err := template.New("report").Funcs(template.FuncMap{
		"plain": Plain, "status": statusWord, "criterion": criterionWord, "outcome": outcome, "weight": weight,
		"waiver": waiverText, "accept": AcceptComment, "exit": exitText, "duration": duration, "score": Score,
		"revision": revision, "page": pagePath, "join": strings.Join, "base": path.Base,
		"spans": codeSpans, "picture": pictures.embed, "pages": viewportsByPage,
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	findings := byUrgency(report)
	data := pageData{
		Report: report, Style: template.CSS(pageStyle), Standing: upperFirst(standing(report)), Tallies: tallies(report),
		Compare: revisions(report), Listed: findings[:min(len(findings), maxPageFindings)],
		Rounds: history.Rounds, Chart: newChart(history.Rounds),
	}
	data.Unlisted = len(findings) - len(data.Listed)
	data.Bar, data.Fraction = progress(report)
	if !report.Verdict.Passes() {
		data.Next = NextAction(report)
	}
	var out bytes.Buffer
	err = page.Execute(&out, data)
	return out.Bytes(), err
}

// span is a run of text that is or is not `code`.
type span struct {
	Text string
	Code bool
}

func codeSpans(text string) []span {
	parts := strings.Split(Plain(text), "`")
	if len(parts)%2 == 0 {
		return []span{{Text: Plain(text)}}
	}
	spans := make([]span, len(parts))
	for i, part := range parts {
		spans[i] = span{part, i%2 == 1}
	}
	return spans
}

type gallery struct {
	folder fs.FS
	budget int64
}

// embed returns a screenshot as a data URL, or "" if it is none or there is no
// room left.
func (g *gallery) embed(name string) template.URL {
	info, err := fs.Lstat(g.folder, name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > g.budget || path.Ext(name) != ".png" {
		return ""
	}
	picture, err := fs.ReadFile(g.folder, name)
	if err != nil {
		return ""
	}
	g.budget -= info.Size()
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(picture))
}

// viewportsByPage groups outcomes, so that a page's widths sit side by side.
func viewportsByPage(outcomes []gate.ViewportOutcome) [][]gate.ViewportOutcome {
	var pages [][]gate.ViewportOutcome
	index := map[string]int{}
	for _, view := range outcomes {
		if _, seen := index[view.URL]; !seen {
			index[view.URL], pages = len(pages), append(pages, nil)
		}
		pages[index[view.URL]] = append(pages[index[view.URL]], view)
	}
	return pages
}
