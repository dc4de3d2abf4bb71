package tests

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// buildFiles are the git pathspecs of the files that say which tests run.
var buildFiles = strings.Fields(`*.yml *.yaml *.xml *.xml.dist *.toml *.ini *.cfg *.gradle *.gradle.kts *.properties *.runsettings *.csproj *.props
	*.rspec *_helper.rb *spec/support/*.rb *Rakefile *.rake *Makefile *.mk *ustfile *Jenkinsfile *.sh *.ps1 *composer.json *conftest.py *noxfile.py`)

// In these patterns TAG is the tag, and LIST the other tags that may come before it.
const (
	tagList = `(?:[\w.]+(?:::class\.java|\.class)?["']?\s*(?:,|\||\bor\b)\s*["':]?)*(?:\w+\.)*`

	leavesOut = `\bnot\s+(?:\(\s*LIST)?TAG` + // pytest
		`|["']TAG["']\s+in\s+\w+\.keywords[^\n]*\s+[^\n]*skip` + // a hook of pytest
		`|(?:--tag|-t)[ =]["']?~@?TAG|filter_run_excluding[ (][^\n]*TAG` + // RSpec
		`|exclude[d_-]?(?:Tags?|Groups?|Categories)[\s=>("':]+LISTTAG` + // Maven, Gradle and PHPUnit
		`|<exclude>\s*(?:<group>[^<]*</group>\s*)*<group>TAG|<exclude\s+name="TAG` + // PHPUnit and TestNG
		`|(?:groups|tags|label-filter)[^\n]*!\s*(?:\(\s*LIST)?TAG` + // tag expressions
		`|(?:Category|cat|Trait|Type)\s*!(?:=|~)\s*TAG|-notrait\s+["']?\w+=TAG` // .NET

	picks = `(?:\s-m|--tag|--group|-Dgroups|label-filter)[ =]["']?LISTTAG|(?:Category|cat)\s*==?\s*TAG`
)

func aboutTag(pattern, tag string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.NewReplacer("LIST", tagList, "TAG", `\b`+regexp.QuoteMeta(strings.ToValidUTF8(tag, ""))+`\b`).Replace(pattern))
}

// judgeTags reports a test that has gained a tag which the build leaves out.
func (c *comparison) judgeTags(old, now *suite.Test) {
	if old == nil {
		return
	}
	for _, tag := range now.Tags {
		if slices.ContainsFunc(old.Tags, tag.Same) {
			continue
		}
		wasLeftOut := func(other suite.Tag) bool { return c.leftOutBy(other.Name) != "" }
		if file := c.leftOutBy(tag.Name); file != "" && !slices.ContainsFunc(old.Tags, wasLeftOut) {
			c.reportMarker(now, tag.Place, fmt.Sprintf("is now tagged %s, which %s leaves out", tag.Name, file))
		}
	}
}

// leftOutBy names the file of the base that keeps the tests with a tag from
// running. It is "" if there is none, or if a job of the head's CI asks for them.
func (c *comparison) leftOutBy(tag string) string {
	file, known := c.excluders[tag]
	if known || tag == "" {
		return file
	}
	before, after := c.input.Change.Before, c.input.Change.After
	mentions, err := before.Search(c.ctx, []string{tag}, buildFiles...)
	c.note(err)
	excludes := aboutTag(leavesOut, tag)
	if at := slices.IndexFunc(mentions, func(name string) bool { return excludes.Match(withoutComments(c.text(before, name))) }); at >= 0 {
		jobs, err := after.Search(c.ctx, []string{tag}, "*.yml", "*.yaml", "*Jenkinsfile")
		c.note(err)
		asks := aboutTag(picks, tag)
		if !slices.ContainsFunc(jobs, func(name string) bool { return asks.Match(withoutComments(c.text(after, name))) }) {
			file = mentions[at]
		}
	}
	c.excluders[tag] = file
	return file
}

// remark matches a comment, and the hint that pytest's manual puts beside a marker's name.
var remark = regexp.MustCompile(`(?m)^\s*(?:#|//).*|(?s:<!--.*?-->)|\(deselect with.*`)

func withoutComments(text []byte) []byte { return remark.ReplaceAll(text, nil) }
