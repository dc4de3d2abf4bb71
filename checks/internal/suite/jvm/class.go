package jvm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Class is a class, an interface or an object, with its parts in plain syntax.
type Class struct {
	Name  string
	Marks lower.Marks
	Bases []string
	// Abstract classes run their tests only through heirs. An Inner one needs an
	// instance of the class around it.
	Abstract, Inner, TopLevel bool
	// Params are those of its constructor, or the fields that stand in for them.
	Params  []*tree.Node
	Members []*tree.Node
	Methods []Method
	tree.Span
}

// Method is a method with its body in plain syntax.
type Method struct {
	Name   string
	Marks  lower.Marks
	Params []*tree.Node
	// Types are the simple names of the parameters' types.
	Types []string
	Body  []*tree.Node
	// Hidden says that runners pass over it: it is private or static.
	Hidden, Public bool
	tree.Span
}

var (
	testMarks   = strings.Fields("Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property RetryingTest CartesianTest")
	beforeMarks = strings.Fields("Before BeforeEach BeforeAll BeforeClass BeforeMethod BeforeTest BeforeSuite")
	afterMarks  = strings.Fields("After AfterEach AfterAll AfterClass AfterMethod AfterTest AfterSuite")

	// usualName matches the classes that Maven's plug-ins run, and those of Kotest.
	usualName = regexp.MustCompile(`^(Test|IT)|(Tests?|TestCase|IT|ITCase|Spec|Suite)$`)
)

// Class lowers a class to a group of its tests.
func (f *File) Class(c Class) *tree.Node {
	var body []*tree.Node
	for _, base := range c.Bases {
		body = append(body, tree.Include(tree.Name(base)))
	}
	body = append(body, skips(c.Marks)...)
	if c.TopLevel && !c.Abstract && !f.Spec && !usualName.MatchString(c.Name) {
		body = append(body, lower.SkipIf(tree.Name("the runner picks classes by name"), c.Span))
	}
	body = append(body, c.Members...)
	if slices.ContainsFunc(c.Bases, isAssertionBase) {
		body = append(body, asAssertion(c.Methods))
	}
	for _, method := range c.Methods {
		body = append(body, f.method(c, method)...)
	}
	if c.Abstract || c.Inner && c.Marks.Find("Nested", "RunWith") == nil && !f.runsInnerClasses() {
		return tree.Template(c.Name, body...).At(c.Span)
	}
	return tree.Class(c.Name, body...).At(c.Span)
}

func isAssertionBase(name string) bool {
	return strings.HasPrefix(name, "Abstract") && strings.HasSuffix(name, "Assert")
}

// asAssertion lets the chains of a class that extends AssertJ be followed, and
// returns its constructor.
func asAssertion(methods []Method) *tree.Node {
	for _, method := range methods {
		lower.ReplaceReturns(method.Body, func(n *tree.Node) {
			if name := n.Kid(0).Dotted(); name == "this" || name == "myself" {
				n.Kids[0] = tree.Own("this")
			}
		})
	}
	return tree.Func(tree.Own(tree.Constructor).Text, []*tree.Node{lower.Subject()}, tree.Assign(tree.Name("actual"), lower.Subject()))
}

func (f *File) runsInnerClasses() bool { return f.uses("de.bechte.junit", "com.nitorcreations") }

func (f *File) method(c Class, m Method) []*tree.Node {
	isJUnit3 := slices.ContainsFunc(c.Bases, func(base string) bool { return strings.Contains(base, "Test") }) &&
		!f.uses("org.junit.Test", "org.junit.*", "org.junit.jupiter", "org.testng", "kotlin.test")
	switch {
	case m.Marks.Find(beforeMarks...) != nil, isJUnit3 && m.Name == "setUp":
		return []*tree.Node{tree.Before(m.Body...)}
	case m.Marks.Find(afterMarks...) != nil, isJUnit3 && m.Name == "tearDown":
		return []*tree.Node{tree.After(m.Body...)}
	case m.Marks.Find(testMarks...) != nil, slices.ContainsFunc(m.Marks, isOwnTestMark),
		m.Public && !m.Hidden && len(m.Params) == 0 && (isJUnit3 && strings.HasPrefix(m.Name, "test") || c.Marks.Find("Test") != nil && m.Marks.Find("DataProvider") == nil):
		return []*tree.Node{tabulate(c, m, test(m))}
	}
	if neverReports(m.Body) && !tree.Block(m.Body...).Holds(tree.KindReturn, tree.KindAssign) {
		m.Body = []*tree.Node{tree.Inert(neverReported, m.Body...)}
	}
	functions := []*tree.Node{tree.Func(m.Name, m.Params, m.Body...).At(m.Span)}
	if provider := m.Marks.Find("DataProvider"); provider.Named("name").Is(tree.KindString) && provider.Named("name").Text != m.Name {
		functions = append(functions, tree.Bind(tree.Name(provider.Named("name").Text), tree.Name(m.Name)))
	}
	return functions
}

// isOwnTestMark accepts annotations that a project composes, such as @FastTest.
func isOwnTestMark(mark lower.Mark) bool {
	return strings.HasSuffix(mark.Name, "Test") && !slices.Contains([]string{"SmallTest", "MediumTest", "LargeTest", "FlakyTest"}, mark.Name)
}

func test(m Method) *tree.Node {
	mark, body := m.Marks.Find("Test"), m.Body
	if expected := mark.Named("expected", "expectedExceptions"); expected != nil && expected.Text != "None" {
		if expected.Is(tree.KindList) && len(expected.Kids) == 1 {
			expected = expected.Kid(0)
		}
		var message *tree.Node
		if pattern := mark.Named("expectedExceptionsMessageRegExp"); pattern != nil {
			message = tree.Op("regex", pattern)
		}
		body = []*tree.Node{lower.Raises(body, expected, message).At(mark.Span)}
	}
	if m.Hidden {
		body = slices.Insert(body, 0, tree.Skip().At(m.Span))
	}
	if neverReports(body) {
		body = []*tree.Node{tree.Inert(neverReported, body...)}
	}
	return tree.Test(tree.String(m.Name), append(skips(m.Marks), body...)...).At(m.Span)
}

const neverReported = "is soft, and nothing calls assertAll"

// neverReports reports whether a test collects soft assertions and then forgets them.
func neverReports(body []*tree.Node) bool {
	var collects, reports bool
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		if callee := n.Kid(0); n.Kind == tree.KindCall && callee != nil {
			collects = collects || callee.Text == "SoftAssertions" || callee.Text == "SoftAssert"
			reports = reports || callee.Text == "assertAll"
		}
		return true
	})
	return collects && !reports
}

func skips(marks lower.Marks) []*tree.Node {
	var found []*tree.Node
	for _, mark := range marks {
		found = append(found, tags(values(mark.Named("groups")), mark.Span)...)
		switch name := mark.Name; {
		case name == "Disabled", name == "Ignore", name == "Ignored", name == "ExpectedToFail":
			found = append(found, tree.Skip().At(mark.Span))
		case name == "Tag", name == "Tags", name == "Category":
			found = append(found, tags(listed(mark), mark.Span)...)
		case name == "Test" && mark.Named("enabled") != nil:
			found = append(found, lower.SkipIf(tree.Not(mark.Named("enabled")), mark.Span))
		case name == "Test" && mark.Named("invocationCount") != nil:
			found = append(found, lower.SkipIf(tree.Op("<", mark.Named("invocationCount"), tree.Number("1")), mark.Span))
		case strings.HasPrefix(name, "Disabled"), strings.HasPrefix(name, "Ignore"):
			for _, condition := range conditions(mark, strings.TrimPrefix(name, "Disabled")) {
				found = append(found, lower.SkipIf(condition, mark.Span))
			}
		case strings.HasPrefix(name, "Enabled"), name == "IfProfileValue":
			found = append(found, lower.SkipIf(tree.Not(lower.Any(conditions(mark, strings.TrimPrefix(name, "Enabled"))...)), mark.Span))
		}
	}
	return found
}

func tags(names []*tree.Node, at tree.Span) []*tree.Node {
	var found []*tree.Node
	for _, name := range names {
		if name.Is(tree.KindMember) && name.Text == "class" {
			name = name.Kid(0)
		}
		found = append(found, tree.Tag(name).At(at))
	}
	return found
}

// conditions gives one for each value of an annotation such as @DisabledOnOs.
func conditions(mark lower.Mark, kind string) []*tree.Node {
	args := slices.DeleteFunc(slices.Clone(mark.Args), func(arg *tree.Node) bool {
		return lower.Named([]*tree.Node{arg}, "disabledReason") != nil
	})
	if len(args) != 1 {
		return []*tree.Node{tree.Op(kind, args...)}
	}
	var each []*tree.Node
	for _, value := range values(cmp.Or(mark.Named("value"), args[0])) {
		if value.Is(tree.KindMember) {
			value = tree.Name(value.Text)
		}
		each = append(each, tree.Op(kind, value))
	}
	return each
}

// values lists the items of an annotation's array, whose braces are optional around one.
func values(n *tree.Node) []*tree.Node {
	if n.Is(tree.KindList) {
		return n.Kids
	}
	return lower.Append(nil, n)
}
