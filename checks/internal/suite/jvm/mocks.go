package jvm

import (
	"cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// counts give the comparison that each of Mockito's and MockK's modes stands for.
var counts = map[string]string{
	"times": "==", "exactly": "==", "never": "==", "only": "==", "atLeast": ">=", "atLeastOnce": ">=", "atMost": "<=", "atMostOnce": "<=",
}

// mocking lowers the stubs and verifications of Mockito and MockK.
func mocking(c *fluent.Call) *tree.Node {
	switch {
	case c.Is("when", "whenever", "given", "every", "coEvery") && len(c.Args) == 1 && len(c.Rest) > 0:
		owner, method := fluent.Invocation(c.Args[0])
		return fluent.Stub(owner, method, fluent.Answers(c.Take())...)
	case c.Is("doReturn", "doAnswer", "doNothing", "doThrow") && len(c.Rest) == 2:
		return fluent.Stub(c.Next().Arg(0), c.Next(), c.Args...)
	case c.Is("verify") && len(c.Rest) == 1:
		return verify(c.Arg(0), c.Next(), lastLink(c.Arg(1)))
	case c.Is("then") && len(c.Rest) == 2 && c.Rest[0].Is("should"):
		mode := lastLink(c.Next().Arg(0))
		return verify(c.Arg(0), c.Next(), mode)
	case c.Is("verify", "coVerify", "verifyOrder", "verifySequence", "verifyAll") && c.Block() != nil:
		mode := fluent.Link{Name: "atLeastOnce"}
		for _, name := range []string{"atMost", "atLeast", "exactly"} {
			if count := lower.Named(c.Args, name); count != nil {
				mode = fluent.Link{Name: name, Args: []*tree.Node{count}}
			}
		}
		all := tree.Block()
		for _, statement := range fluent.Body(c.Block()) {
			owner, method := fluent.Invocation(statement)
			all.Kids = append(all.Kids, verify(owner, method, mode).At(statement.Span))
		}
		return all
	case c.Is("verifyNoInteractions", "verifyZeroInteractions", "verifyNoMoreInteractions", "confirmVerified"):
		all := tree.Block()
		for _, mock := range c.Args {
			all.Kids = append(all.Kids, tree.Assert(tree.Op("empty", tree.Op("unverified", mock))).At(c.Span))
		}
		return all
	}
	return nil
}

func verify(mock *tree.Node, method, mode fluent.Link) *tree.Node {
	count := tree.Number("1")
	if mode.Is("never") {
		count = tree.Number("0")
	} else if counts[mode.Name] != "" {
		count = cmp.Or(mode.Arg(0), count)
	}
	return fluent.Verify(mock, method, cmp.Or(counts[mode.Name], "=="), count)
}
