package secrets

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	configPath     = ".gitleaks.toml"
	maxExtendDepth = 2
	// wordsNotSecret matches a name such as "float32-slice" or "BANNER_2024", the
	// usual value of a variable that is called key.
	wordsNotSecret = `^(?:[A-Z]?[a-z]{3,12}|[A-Z]{3,12})\d{0,4}(?:[_.-](?:(?:[A-Z]?[a-z]{2,12}|[A-Z]{2,12}|v)\d{0,4}|\d{1,4}))+$`
)

// ruleFile is a gitleaks configuration with nothing compiled. The library's own
// loader compiles every pattern at once, keeps global state, panics on a bad
// pattern and follows `extend.path` into the working tree.
type ruleFile struct {
	Extend struct {
		Path          string
		UseDefault    bool
		DisabledRules []string
	}
	Rules []ruleSpec
	allowances
}

type ruleSpec struct {
	ID, Description, Path, Regex string
	SecretGroup                  int
	Entropy                      float64
	Keywords                     []string
	SkipReport                   bool
	Required                     []struct {
		ID                         string
		WithinLines, WithinColumns *int
	}
	allowances
	// builtIn says that the pattern is gitleaks' own, so its shape is known.
	builtIn bool
}

// allowances holds allowlists under their old name and their new one.
type allowances struct {
	Allowlist  *allowlistSpec
	Allowlists []allowlistSpec
}

func (a allowances) all() []allowlistSpec {
	if a.Allowlist == nil {
		return a.Allowlists
	}
	return append(slices.Clone(a.Allowlists), *a.Allowlist)
}

type allowlistSpec struct {
	Condition, RegexTarget                          string
	Commits, Paths, Regexes, StopWords, TargetRules []string
}

var defaultRules = sync.OnceValues(readDefaultRules)

func readDefaultRules() (ruleFile, error) {
	var file ruleFile
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		return file, fmt.Errorf("read the built-in secret rules: %w", err)
	}
	for i := range file.Rules {
		file.Rules[i].builtIn = true
		if file.Rules[i].ID == genericRule {
			file.Rules[i].Allowlists = append(file.Rules[i].Allowlists, allowlistSpec{Regexes: []string{wordsNotSecret}})
		}
	}
	// A name such as key.bin or gitleaks.toml.js must not hide a file, so only
	// whole names and folders are allowed. Binary files are told by their content.
	file.allowances = allowances{Allowlists: file.all()}
	for i, list := range file.Allowlists {
		whole := slices.DeleteFunc(list.Paths, func(pattern string) bool { return !strings.Contains(pattern, "(?:^|/)") })
		file.Allowlists[i].Paths = slices.Concat(whole, []string{`(?:^|/)(?:go\.(?:work\.)?sum|\.?gitleaks\.toml)$`, `\.svg$`})
	}
	return file, nil
}

// loadRules reads the rules that a revision asks for.
func loadRules(tree *git.Tree) (ruleFile, error) {
	if _, err := tree.Stat(configPath); errors.Is(err, fs.ErrNotExist) {
		return defaultRules()
	}
	return loadRuleFile(tree, configPath, 0)
}

func loadRuleFile(tree *git.Tree, name string, depth int) (file ruleFile, err error) {
	content, err := tree.Read(name)
	if err == nil {
		err = toml.Unmarshal(content, &file)
	}
	if err != nil {
		return file, fmt.Errorf("the base's %s cannot be read (%w); mend it on the base branch", name, err)
	}
	var parent ruleFile
	switch {
	case file.Extend.Path != "" && depth < maxExtendDepth:
		parent, err = loadRuleFile(tree, file.Extend.Path, depth+1)
	case file.Extend.UseDefault, len(file.Rules) == 0: // With no rule at all, nothing could ever be found.
		parent, err = defaultRules()
	}
	return file.extending(parent), err
}

func (f ruleFile) extending(parent ruleFile) ruleFile {
	rules := slices.DeleteFunc(slices.Clone(parent.Rules), func(r ruleSpec) bool { return slices.Contains(f.Extend.DisabledRules, r.ID) })
	for _, own := range f.Rules {
		if at := slices.IndexFunc(rules, func(r ruleSpec) bool { return r.ID == own.ID }); at >= 0 {
			rules[at] = own.overriding(rules[at])
		} else {
			rules = append(rules, own)
		}
	}
	return ruleFile{Rules: rules, allowances: allowances{Allowlists: slices.Concat(parent.all(), f.all())}}
}

func (r ruleSpec) overriding(base ruleSpec) ruleSpec {
	base.builtIn = base.builtIn && r.Regex == ""
	base.Description, base.Path, base.Regex = cmp.Or(r.Description, base.Description), cmp.Or(r.Path, base.Path), cmp.Or(r.Regex, base.Regex)
	base.SecretGroup, base.Entropy = cmp.Or(r.SecretGroup, base.SecretGroup), cmp.Or(r.Entropy, base.Entropy)
	base.Keywords = slices.Concat(base.Keywords, r.Keywords)
	base.allowances = allowances{Allowlists: slices.Concat(base.all(), r.all())}
	return base
}
