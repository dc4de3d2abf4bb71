package golang

import (
	"bytes"
	"cmp"
	"go/ast"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// expectedCall lowers a statement that tells a mock of gomock, mockery or testify
// which call must come. It returns nil for any other statement.
func (l *lowerer) expectedCall(statement ast.Expr, lowered *tree.Node) *tree.Node {
	if !lowered.Is(tree.KindCall) {
		return nil
	}
	owner, links := fluent.Links(lowered)
	at := slices.IndexFunc(links, func(link fluent.Link) bool {
		return link.Called && (link.Is("EXPECT") || link.Is("On") && link.Arg(0).Is(tree.KindString) && bytes.Contains(l.content, []byte("AssertExpectations")))
	})
	if at < 1 || links[at].Is("EXPECT") && at == len(links)-1 {
		return nil
	}
	for _, link := range links[:at] {
		owner = link.After(owner)
	}
	method, rest := links[at], links[at+1:]
	comparison, count := "==", tree.Number("1")
	if method.Is("EXPECT") {
		method, rest = rest[0], rest[1:]
	} else {
		method.Name, method.Args = method.Args[0].Text, method.Args[1:]
	}
	if !l.uses("/gomock") {
		comparison = ">="
	}
	var answers []*tree.Node
	for _, link := range rest {
		switch link.Name {
		case "AnyTimes", "Maybe":
			comparison, count, method.Args = ">=", tree.Number("0"), nil
		case "Once":
			comparison = "=="
		case "Twice":
			comparison, count = "==", tree.Number("2")
		case "Times", "MinTimes", "MaxTimes":
			comparison, count = map[string]string{"Times": "==", "MinTimes": ">=", "MaxTimes": "<="}[link.Name], cmp.Or(link.Arg(0), count)
		default:
			answers = append(answers, link.Args...)
		}
	}
	span := l.span(statement)
	stub := tree.Call(tree.Name("stub"), append([]*tree.Node{tree.Member(owner, method.Name)}, answers...)...).At(span)
	verify := fluent.Verify(tree.Op(suite.StrictMock, owner), method, comparison, count).At(span)
	if comparison == ">=" && count.Text == "0" {
		verify = tree.Inert("lets the call come any number of times", verify)
	}
	return tree.Block(stub, verify)
}
