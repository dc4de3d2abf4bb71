package jvm

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// response lowers the chains of MockMvc, REST Assured and Awaitility.
func (f *File) response(c *fluent.Call) *tree.Node {
	subject := lower.Subject()
	var checks []*tree.Node
	switch assured := f.uses("io.restassured"); {
	case c.Is("andExpect", "andExpectAll"):
		for _, arg := range c.Args {
			checks = append(checks, f.resultMatcher(subject, arg))
		}
	case c.Is("andDo") && c.Block() == nil:
	case assured && c.Is("statusCode") && len(c.Args) == 1:
		checks = append(checks, tree.Assert(f.matcher(tree.Member(subject, "status"), c.Args[0])))
	case assured && c.Is("body", "header") && len(c.Args) > 1 && len(c.Args)%2 == 0 && c.Args[1].Is(tree.KindCall) && isValidated(c.Owner):
		for pair := range slices.Chunk(c.Args, 2) {
			checks = append(checks, tree.Assert(f.matcher(tree.Index(tree.Member(subject, c.Name), pair[0]), pair[1])))
		}
	case c.Is("until") && len(c.Args) == 1 && c.Block() != nil:
		return tree.Assert(tree.Call(c.Block()))
	case c.Is("until") && len(c.Args) == 2 && c.Args[0].Is(tree.KindFunc):
		return tree.Assert(f.matcher(tree.Call(c.Args[0]), c.Args[1]))
	case c.Is("assertAll") && len(c.Args) == 0:
		return tree.Nil() // The soft assertions that it reports count where they are made.
	default:
		return nil
	}
	return fluent.Chained(c, checks...)
}

// isValidated tells the body of a response from that of the request before then().
func isValidated(chain *tree.Node) bool {
	_, links := fluent.Links(chain)
	return chain.Is(tree.KindBlock) || slices.ContainsFunc(links, func(link fluent.Link) bool { return link.Is("then", "assertThat") })
}

// resultMatcher lowers status().isOk(), jsonPath(path).value(x) and their like.
func (f *File) resultMatcher(result, written *tree.Node) *tree.Node {
	_, links := fluent.Links(written)
	links = slices.DeleteFunc(links, func(link fluent.Link) bool { return !link.Called })
	if len(links) == 0 {
		return tree.Assert(tree.Op("satisfies", result, written))
	}
	first, last := links[0], links[len(links)-1]
	part := tree.Member(result, first.Name)
	if first.Arg(0) != nil {
		part = tree.Index(part, first.Args[0])
	}
	switch code := fluent.Status(last.Name); {
	case first.Is("status") && code != nil:
		return tree.Assert(tree.Op("==", part, code))
	case len(links) == 1 && len(first.Args) == 2:
		return tree.Assert(f.matcher(part, first.Args[1]))
	case last.Is("value", "is", "string", "json", "name") && len(last.Args) > 0:
		if len(last.Args) == 2 && last.Is("string") {
			return tree.Assert(f.matcher(tree.Index(part, last.Args[0]), last.Args[1]))
		}
		return tree.Assert(f.matcher(part, last.Args[0]))
	case last.Is("exists"):
		return tree.Assert(tree.Op("!=", part, tree.Nil()))
	case len(links) > 1 && len(last.Args) == 0 && assertJ.Known(part, last) == nil:
		return tree.Assert(tree.Op("isType", part, tree.Name(last.Name)))
	case len(links) == 1:
		return tree.Assert(tree.Op(first.Name, append([]*tree.Node{result}, first.Args...)...))
	}
	return tree.Assert(assertJ.Condition(part, last))
}
