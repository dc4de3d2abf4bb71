package python

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// comparisons are the assertions that are a comparison of their two arguments.
var comparisons = tree.Words{
	"assertEqual assertEquals assertListEqual assertTupleEqual assertDictEqual assertSetEqual assertSequenceEqual assertMultiLineEqual": "==",
	"assertJSONEqual assertHTMLEqual assert_equal assert_array_equal assert_frame_equal assert_series_equal":                            "==",
	"assertNotEqual assertNotEquals": "!=", "assertIs": "is", "assertIsNot": "is not", "assertIn": "in", "assertNotIn": "not in",
	"assertGreater": ">", "assertGreaterEqual": ">=", "assertLess": "<", "assertLessEqual": "<=",
}.Spread()

// assertions are the others of unittest and Django.
var assertions = tree.Words{
	"assertFalse": "!a", "assertIsNone": "a == nil", "assertIsNotNone": "a != nil",
	"assertIsInstance assert_type": "isType(a, b)", "assertNotIsInstance": "!isType(a, b)",
	"assertCountEqual assertItemsEqual": "unordered(a, b)", "assertDictContainsSubset": "subset(b, a)",
	"assertStartsWith": "prefix(a, b)", "assertEndsWith": "suffix(a, b)",
	"assertContains": "contains(a.content, b)", "assertNotContains": "!contains(a.content, b)",
}.Spread()

// mockAssertions are the methods of a mock, which is a.
var mockAssertions = tree.Words{
	"assert_called assert_awaited":                     "!empty(calls(a))",
	"assert_not_called assert_not_awaited":             "empty(calls(a))",
	"assert_called_once assert_awaited_once":           "len(calls(a)) == 1",
	"assert_called_with assert_awaited_with":           "calls(a)[-1] == rest",
	"assert_called_once_with assert_awaited_once_with": "len(calls(a)) == 1 && calls(a)[-1] == rest",
	"assert_any_call assert_any_await":                 "contains(calls(a), rest)",
	"assert_has_calls assert_has_awaits":               "subset(calls(a), b)",
}.Spread()

var attributes = tree.Words{
	"called": "!empty(calls(a))", "call_count await_count": "len(calls(a))", "call_args await_args": "calls(a)[-1]",
	"call_args_list await_args_list mock_calls": "calls(a)",
}.Spread()

var constants = tree.Words{"mock.ANY": "any()", "typing.TYPE_CHECKING": "false", "math.inf": "1e308"}

// functions are those of the standard library; a name that starts with a dot is a method of a.
var functions = tree.Words{
	"len": "len(a)", "abs": "abs(a)", "str": "text(a)", "list tuple asyncio.run": "a", "isinstance": "isType(a, b)",
	"all": "all(a)", "any": "some(a)", "enumerate": "enumerate(a)", "range": "count(a)", "map": "mapped(b, a)",
	"re.escape": "escaped(a)", "re.compile": "regex(a)", "re.match": `matches(b, "^" + a)`, "re.fullmatch": `matches(b, "^" + a + "$")`,
	"textwrap.dedent": "a",
	".startswith":     "prefix(a, b)", ".endswith": "suffix(a, b)", ".items": "entries(a)", ".keys": "keys(a)", ".values": "values(a)",
}.Spread()

// arities are the numbers of arguments with which functions have those meanings.
var arities = map[string]int{
	"len": 1, "abs": 1, "str": 1, "list": 1, "tuple": 1, "asyncio.run": 1, "isinstance": 2, "all": 1, "any": 1, "enumerate": 1, "range": 1, "map": 2,
	"re.escape": 1, "re.compile": 1, "re.match": 2, "re.fullmatch": 2, "textwrap.dedent": 1,
	".startswith": 1, ".endswith": 1, ".items": 0, ".keys": 0, ".values": 0,
}

// observers are the managers that watch a block, and what they watch for.
var observers = map[string]string{
	"warns": "warnings", "deprecated_call": "warnings", "assertWarns": "warnings", "assertWarnsRegex": "warnings", "assertLogs": "logs", "assertNoLogs": "logs",
}

var synonyms = map[string]string{
	"unittest.mock": "mock", "unittest.case": "unittest", "py.test": "pytest", "unittest2": "unittest", "typing_extensions": "typing",
	"metafunc.parametrize": "pytest.mark.parametrize",
	"mocker.patch":         "mock.patch", "mocker.Mock": "mock.Mock", "mocker.MagicMock": "mock.MagicMock", "mocker.AsyncMock": "mock.AsyncMock", "mocker.ANY": "mock.ANY",
}

const parametrize = "pytest.mark.parametrize"

var tables = map[string]bool{"pytest.mark.parametrize": true, "parameterized.parameterized.expand": true, "parameterized.expand": true, "ddt.data": true}

var hooks = func() map[string]func(...*tree.Node) *tree.Node {
	all := map[string]func(...*tree.Node) *tree.Node{}
	for name := range strings.FieldsSeq("setUp asyncSetUp setUpClass setUpModule setUpTestData setup_method setup_class setup_module setup_function") {
		all[name] = tree.Before
	}
	for name := range strings.FieldsSeq("tearDown asyncTearDown tearDownClass tearDownModule teardown_method teardown_class teardown_module teardown_function") {
		all[name] = tree.After
	}
	return all
}()

// standardModules are never files of the project, so they need not be looked for.
var standardModules = map[string]bool{
	"pytest": true, "_pytest": true, "pytest_asyncio": true, "unittest": true, "mock": true, "os": true, "sys": true, "re": true, "json": true, "io": true,
	"typing": true, "contextlib": true, "functools": true, "collections": true, "datetime": true, "pathlib": true, "math": true, "numpy": true,
	"time": true, "asyncio": true, "shutil": true, "pandas": true,
}
