package secrets

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"
	"github.com/zricethezav/gitleaks/v8/sources"
)

// compiler gathers the errors of the patterns that it compiles.
type compiler struct{ errs []error }

func (c *compiler) pattern(expression string) *regexp.Regexp {
	if expression == "" {
		return nil
	}
	compiled, err := regexp.Compile(expression)
	c.errs = append(c.errs, err)
	return compiled
}

func (c *compiler) patterns(expressions []string) []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, expression := range expressions {
		if pattern := c.pattern(expression); pattern != nil {
			compiled = append(compiled, pattern)
		}
	}
	return compiled
}

func (c *compiler) allowlists(specs []allowlistSpec, ruleID string) []*config.Allowlist {
	var lists []*config.Allowlist
	for _, spec := range specs {
		if len(spec.TargetRules) > 0 && !slices.Contains(spec.TargetRules, ruleID) {
			continue
		}
		list := &config.Allowlist{
			Commits: spec.Commits, StopWords: spec.StopWords, RegexTarget: strings.TrimPrefix(spec.RegexTarget, "secret"),
			Paths: c.patterns(spec.Paths), Regexes: c.patterns(spec.Regexes),
		}
		if strings.EqualFold(spec.Condition, "and") || spec.Condition == "&&" {
			list.MatchCondition = config.AllowlistMatchAnd
		}
		c.errs = append(c.errs, list.Validate())
		lists = append(lists, list)
	}
	return lists
}

func (c *compiler) rule(spec ruleSpec) config.Rule {
	rule := config.Rule{
		RuleID: spec.ID, Description: spec.Description, Regex: c.pattern(spec.Regex), Path: c.pattern(spec.Path),
		SecretGroup: spec.SecretGroup, Entropy: spec.Entropy, SkipReport: spec.SkipReport, Allowlists: c.allowlists(spec.all(), spec.ID),
	}
	for _, required := range spec.Required {
		rule.RequiredRules = append(rule.RequiredRules,
			&config.Required{RuleID: required.ID, WithinLines: required.WithinLines, WithinColumns: required.WithinColumns})
	}
	return rule
}

func (c *compiler) err(ruleID string) error {
	if err := errors.Join(c.errs...); err != nil {
		return fmt.Errorf("the rule %s in the base's %s is broken (%w); mend it on the base branch", ruleID, configPath, err)
	}
	return nil
}

// configFor makes a configuration that applies one rule, whatever its keywords.
func (f ruleFile) configFor(spec ruleSpec) (config.Config, error) {
	var c compiler
	main := c.rule(spec)
	rules := map[string]config.Rule{spec.ID: main}
	for _, other := range f.Rules {
		if slices.ContainsFunc(main.RequiredRules, func(r *config.Required) bool { return r.RuleID == other.ID }) {
			other.SkipReport = true
			rules[other.ID] = c.rule(other)
		}
	}
	shared := c.allowlists(f.all(), spec.ID)
	return config.Config{Rules: rules, Allowlists: shared}, c.err(spec.ID)
}

// fragment is one piece of text as a source for gitleaks.
type fragment sources.Fragment

func (f fragment) Fragments(_ context.Context, yield sources.FragmentsFunc) error {
	return yield(sources.Fragment(f), nil)
}

// detect uses a new detector each time, as a detector keeps all that it has found.
func (f fragment) detect(ctx context.Context, rules config.Config) ([]report.Finding, error) {
	detector := detect.NewDetectorContext(ctx, rules)
	detector.IgnoreGitleaksAllow = true
	return detector.DetectSource(ctx, f)
}
