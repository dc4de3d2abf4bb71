package contract

import (
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/gate"
)

const (
	maxSettingsSize   = 64 << 10
	maxSettingsValues = 5000
	maxSettingsDepth  = 16
)

var yamlFault = lazyRegexp(`^yaml: (?:line (\d+): )?`)

func (c *Contract) readSettings(pieces []piece, adds bool) error {
	c.settingLines = map[string]int{}
	settings := reflect.ValueOf(&c.Settings).Elem()
	for _, p := range pieces {
		language, _ := splitInfo(p.info)
		isYAML := p.kind == pieceCode && slices.Contains([]string{"", "yaml", "yml", "json"}, language)
		if isYAML {
			d := decoder{lineOffset: p.line - 1, lines: c.settingLines, adds: adds}
			if err := d.decodeText(p.text(), settings); err != nil {
				return err
			}
			continue
		}
		name := strings.Trim(p.text()[:max(strings.IndexAny(p.text(), ":="), 0)], "` ")
		if slices.ContainsFunc(fieldsOf(settings.Type()), func(f field) bool { return f.name == name }) {
			return errorAt(p.line, "the setting %q is not in a yaml code block, so it would have no effect; move it into one", name)
		}
	}
	return nil
}

// decodeText sets what the text states on top of target, and records the line
// of each key.
func (d decoder) decodeText(text string, target reflect.Value) error {
	firstLine := d.lineOffset + 1
	if len(text) > maxSettingsSize {
		return errorAt(firstLine, "the settings are larger than 64 KiB; shorten them")
	}
	documents := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return syntaxError(err, firstLine)
		}
		if budget := maxSettingsValues; !fits(&document, maxSettingsDepth, &budget) {
			return errorAt(firstLine, "the settings hold more than %d values or nest more than %d deep, aliases included; write them out plainly",
				maxSettingsValues, maxSettingsDepth)
		}
		for _, root := range document.Content {
			if err := d.decode(root, target, "", ""); err != nil {
				return err
			}
		}
	}
}

func syntaxError(err error, firstLine int) error {
	line := 1
	if match := yamlFault().FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
		line, _ = strconv.Atoi(match[1])
	}
	return errorAt(firstLine+line-1, "the settings are not valid YAML: %s; indent with spaces, and quote a value that starts with * or holds \": \"",
		yamlFault().ReplaceAllString(err.Error(), ""))
}

// fits follows aliases, so that a small text cannot expand without bound.
func fits(node *yaml.Node, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, depth-1, budget)
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !fits(child, depth-1, budget) })
}

// CheckRules refuses a name under `rules:` that is not a known rule, or whose
// level cannot be changed.
func (c Contract) CheckRules(known []gate.Rule) error {
	var configurable []string
	for _, rule := range known {
		if rule.Configurable {
			configurable = append(configurable, rule.ID)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Settings.Rules)) {
		line, stated := c.settingLines["rules."+name]
		switch {
		case !stated || slices.Contains(configurable, name):
		case slices.ContainsFunc(known, func(rule gate.Rule) bool { return rule.ID == name }):
			return &Error{Path: c.Path, Line: line, Message: "the level of the rule " + strconv.Quote(name) + " cannot be changed; remove it from `rules:`"}
		default:
			return &Error{Path: c.Path, Line: line, Message: "unknown rule " + strconv.Quote(name) + "; did you mean " +
				strconv.Quote(nearest(name, configurable)) + "? `gauntlet explain` lists the rules"}
		}
	}
	return nil
}
