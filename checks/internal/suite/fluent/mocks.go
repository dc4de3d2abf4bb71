package fluent

import "github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"

// Stub says that a method of owner returns answers that the test supplies.
func Stub(owner *tree.Node, method Link, answers ...*tree.Node) *tree.Node {
	step := tree.Call(tree.Name("stub"), append([]*tree.Node{tree.Member(owner, method.Name), tree.List(method.Args...)}, answers...)...)
	return tree.Block(tree.Mock(tree.String(owner.Dotted()), tree.String(method.Name)).At(method.Span), step.At(method.Span))
}

// Answers collects the arguments of links such as thenReturn.
func Answers(links []Link) []*tree.Node {
	var answers []*tree.Node
	for _, link := range links {
		answers = append(answers, link.Args...)
	}
	return answers
}

// Invocation takes apart the call that a stub or a verification is about, which
// may be the body of a function. The link has no name if there is none.
func Invocation(n *tree.Node) (owner *tree.Node, method Link) {
	for n.Is(tree.KindFunc) || n.Is(tree.KindBlock) || n.Is(tree.KindReturn) {
		n = n.Kid(len(n.Kids) - 1)
	}
	owner, links := Links(n)
	if len(links) == 0 {
		return n, Link{}
	}
	for _, link := range links[:len(links)-1] {
		owner = link.After(owner)
	}
	return owner, links[len(links)-1]
}

// Verify asserts how often a stand-in's method is called, by a comparison such
// as ">=" with a count, and with which arguments if the link is a call.
func Verify(owner *tree.Node, method Link, comparison string, count *tree.Node) *tree.Node {
	target := tree.Member(owner, method.Name)
	condition := tree.Op(comparison, tree.Op("calls", target), count)
	if never := comparison == "==" && count.Is(tree.KindNumber) && count.Text == "0"; !never && len(method.Args) > 0 {
		condition = tree.Op("&&", condition, tree.Op("==", tree.Op("received", target), tree.List(method.Args...)))
	}
	return tree.Assert(condition)
}

// dropIdleMocks keeps a Mock only if the file itself calls the method on the
// same object. Otherwise it stands in for a collaborator, which may well share
// a method's name with the code under test.
func dropIdleMocks(file *tree.Node) {
	var mocks []*tree.Node
	called := map[string]bool{}
	file.Walk(func(n *tree.Node) bool {
		if n.Kind == tree.KindMock && n.Kid(0).Is(tree.KindString) {
			mocks = append(mocks, n)
		} else if callee := n.Kid(0); n.Kind == tree.KindCall && callee.Is(tree.KindMember) && callee.Kid(0) != nil {
			called[callee.Kid(0).Dotted()+"."+callee.Text] = true
		}
		return true
	})
	for _, mock := range mocks {
		if owner := mock.Kid(0).Text; owner == "" || !called[owner+"."+mock.Kid(1).Text] {
			*mock = *tree.Nil()
		}
	}
}
