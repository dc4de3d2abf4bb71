package csharp

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// assertions are the methods of Assert in xUnit, NUnit and MSTest. One that
// differs between them has its class or framework before it.
var assertions = tree.Words{
	"Equal AreEqual StrictEqual Equivalent": "b == a", "NotEqual AreNotEqual NotStrictEqual": "b != a",
	"Same AreSame": "strict(b, a)", "NotSame AreNotSame": "!strict(b, a)", "AreEquivalent": "unordered(b, a)", "AreEqualIgnoringCase": "loose(b, a)",
	"True IsTrue That": "a", "False IsFalse": "!a", "Null IsNull": "a == nil", "NotNull IsNotNull": "a != nil",
	"Empty IsEmpty": "empty(a)", "NotEmpty IsNotEmpty": "!empty(a)", "HasCount": "len(b) == a",
	"Zero": "a == 0", "NotZero": "a != 0", "Positive": "a > 0", "Negative": "a < 0",
	"Greater": "a > b", "GreaterOrEqual": "a >= b", "Less": "a < b", "LessOrEqual": "a <= b", "InRange": "a >= b && a <= c",
	"Contains": "contains(b, a)", "DoesNotContain": "!contains(b, a)", "StartsWith": "prefix(b, a)", "EndsWith": "suffix(b, a)",
	"Matches IsMatch": "matches(b, a)", "DoesNotMatch": "!matches(b, a)", "Superset": "subset(b, a)", "Subset": "subset(a, b)",
	"IsInstanceOfType": "isType(a, b)", "IsNotType IsNotInstanceOf": "!isType(b, a)",

	"CollectionAssert.Contains mstest.StringAssert.Contains": "contains(a, b)", "CollectionAssert.DoesNotContain": "!contains(a, b)",
	"mstest.StringAssert.StartsWith": "prefix(a, b)", "mstest.StringAssert.EndsWith": "suffix(a, b)", "mstest.StringAssert.Matches": "matches(a, b)",
}.Spread()

// skipping gives the condition under which a test is skipped.
var skipping = tree.Words{
	"Assert.Skip Assert.Ignore Assert.Inconclusive": "true", "Skip.If Assert.SkipWhen": "a", "Skip.IfNot Assert.SkipUnless": "!a",
}.Spread()

var methods = tree.Words{
	"Equals/1 SequenceEqual/1": "a == b", "Count/0": "len(a)", "Any/0": "!empty(a)", "ToString/0": "text(a)",
	"Contains/1": "contains(a, b)", "ContainsKey/1": "contains(keys(a), b)", "StartsWith/1": "prefix(a, b)", "EndsWith/1": "suffix(a, b)",
	"ToList/0 ToArray/0 AsEnumerable/0 ConfigureAwait/1 SetName/1 SetDescription/1": "a",

	"First/0 Single/0": "a[0]", "ElementAt/1": "a[b]", "Skip/1 Substring/1 Substring/2": "slice(a, b, c)", "Take/1": "slice(a, 0, b)",
	"Select/1": "mapped(a, b)", "Where/1": "filtered(a, b)",
	"All/1": "all(mapped(a, b))", "Any/1": "some(mapped(a, b))", "Ignore/1 Explicit/0": "skipped(a)",
}.Spread()

var functions = tree.Words{
	"Math.Abs": "abs(a)", "Regex": "regex(a)", "Regex.IsMatch": "matches(a, b)", "object.Equals Equals": "a == b", "ReferenceEquals": "strict(a, b)",
	"string.IsNullOrEmpty string.IsNullOrWhiteSpace": "empty(a)", "It.IsAny Arg.Any": "any()", "Record.Exception Record.ExceptionAsync": "error(a)",
	"TimeSpan.FromMilliseconds": "a", "TimeSpan.FromSeconds": "a * 1e3", "TimeSpan.FromMinutes": "a * 60e3", "TimeSpan.FromHours": "a * 3600e3",
}.Spread()

var constants = tree.Words{"string.Empty String.Empty": `""`, "double.MaxValue double.PositiveInfinity": "1e308"}.Spread()

// should is the style of FluentAssertions and Shouldly.
var should = fluent.Style{Reasons: true, Refine: wildcards, Words: fluent.Gists(tree.Words{
	"BeOneOf": "contains(rest, a)", "WithParameterName": "a.ParamName == b", "Match": "matches(a, b)",
})}

// constraints are NUnit's, after Is, Has, Does or Contains.
var constraints = fluent.Style{Reasons: true, Words: fluent.Gists(tree.Words{
	"EquivalentTo": "unordered(a, b)", "TypeOf AssignableFrom": "isType(a, b)", "Member Substring": "contains(a, b)", "Items": "true",
})}

// wildcards reads the stars in an expected message.
func wildcards(condition *tree.Node) *tree.Node {
	subject, want := condition.Kid(0), condition.Kid(1)
	if condition.Text != "==" || !subject.Is(tree.KindOp) || subject.Text != "message" || !want.Is(tree.KindString) || !strings.Contains(want.Text, "*") {
		return condition
	}
	return tree.Op("contains", subject, tree.String(strings.Trim(want.Text, "*")))
}
