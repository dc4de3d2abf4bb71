package javascript

import (
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// hollowPrefix starts the name that is declared beside a matcher, or an expect,
// that cannot fail. Its users are often in other files.
const hollowPrefix = "hollow."

func hollow(name string) *tree.Node {
	return tree.Bind(tree.Name(hollowPrefix+name), tree.Record("", tree.Field("passes", tree.Bool(true))))
}

// unlessHollow is a condition that is true where name was declared hollow.
func unlessHollow(name string, condition *tree.Node) *tree.Node {
	return tree.Op("||", tree.Op("option", tree.Name(hollowPrefix+name), tree.String("passes")), condition)
}

var canFail = regexp.MustCompile(`throw|[aA]ssert|[eE]xpect\W[\s\S]*[eE]xpect\W`)

func isHollowExpect(declaration *lower.Node) bool {
	if declaration.Is("lexical_declaration") && isFunction(declaration.Get("0/value")) {
		declaration = declaration.Kid(0)
	}
	return declaration.Get("name").Text() == "expect" && !canFail.MatchString(declaration.Text())
}

// hollowMatchers declares those in a call of expect.extend that always pass.
func hollowMatchers(extend link) []*tree.Node {
	var declared []*tree.Node
	for _, matcher := range extend.call.Get("arguments/0").Kids() {
		passes, branches := false, false
		matcher.Walk(func(n *lower.Node) bool {
			isVerdict := n.Get("key").Text() == "pass" || n.Is("shorthand_property_identifier") && n.Text() == "pass"
			passes = passes || isVerdict
			branches = branches || isVerdict && !n.Get("value").Is("true")
			return true
		})
		if passes && !branches && !strings.Contains(matcher.Text(), "expect(") && !strings.Contains(matcher.Text(), "throw") {
			declared = append(declared, hollow(matcher.Get("key|name").Text()))
		}
	}
	return declared
}
