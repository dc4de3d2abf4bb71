package tree

import (
	"strconv"
	"strings"
)

func node(kind Kind, text string, kids ...*Node) *Node {
	return &Node{Kind: kind, Text: text, Kids: kids}
}

// Nil is nil, null, None or undefined.
func Nil() *Node { return node(KindNil, "") }

// Bool is true or false.
func Bool(value bool) *Node { return node(KindBool, strconv.FormatBool(value)) }

// Number is a number as written; underscores and type suffixes may stay.
func Number(text string) *Node { return node(KindNumber, text) }

// String is a string's content, without its quotes and escapes. Lower
// interpolation to Op("+", ...), and a regular expression to Op("regex", String).
func String(content string) *Node { return node(KindString, content) }

// Name reads a variable, function, fixture, group or import. One that test
// code does not declare stands for code under test. Lower `self.x` and `this.x`
// of a test class to a Name too: hooks, helpers and tests then share it.
func Name(name string) *Node { return node(KindName, name) }

const ownPrefix = "this."

// Constructor is the Own name of the Func that runs when a class is called.
const Constructor = "constructor"

// Own is `this.name` in a language whose methods do not see fields as variables.
// It also names the Funcs and Binds of such a Class.
func Own(name string) *Node { return Name(ownPrefix + name) }

// IsOwn reports whether a name was made by Own.
func IsOwn(name string) bool { return strings.HasPrefix(name, ownPrefix) }

// Disown undoes Own.
func Disown(name string) string { return strings.TrimPrefix(name, ownPrefix) }

// Member is owner.name.
func Member(owner *Node, name string) *Node { return node(KindMember, name, owner) }

// Index is owner[key].
func Index(owner, key *Node) *Node { return node(KindIndex, "", owner, key) }

// Call is a call or a construction. A named argument is a Pair, and a trailing
// block is a Func. A function of the test code is followed. A Func passed to
// other code is taken to be called.
func Call(callee *Node, args ...*Node) *Node {
	return node(KindCall, "", append([]*Node{callee}, args...)...)
}

// Op is an operator or a predicate. Any name is allowed; these are understood:
//
//	! && || == != < <= > >= + - * /   as in Go; == compares content
//	loose(a, b)  strict(a, b)         equality that coerces; that also compares types
//	deep(a, b)                        equality in a library that has no choice of the two
//	near(a, b, tolerance)             also written a == approx(b, tolerance) or abs(a-b) < tolerance
//	compared(a, b, option...)         equality under the options of go-cmp
//	contains(a, part)  prefix(a, p)  suffix(a, s)  matches(a, pattern)
//	subset(a, fields)  unordered(a, items)
//	is(a, error)  isType(a, T)  empty(a)  len(a)
//	any(T)                            a wildcard inside an expected value
//	snapshot(a)                       equality with a stored file
//	raises(f, T, message)             calling Func f, or evaluating f, throws; T and message may be nil
//	error(f)                          what f threw; error() is whatever was thrown
//	watch(f)                          as error(f), where nothing catches what f throws
//	blank(a)                          as empty(a), where 0, false and null are empty too
//	ref(a)                            a's address: the callee may write to it
//	keys(a)  values(a)  entries(a)  enumerate(a)  zip(a, b)  append(a, item...)
//	tester()                          the handle through which a test fails, such as Go's t
//	skipped(row)  skipped(row, marks) a table row that does not run; one that marks, as decorators, may skip
//	mapped(a, f)  filtered(a, f)  all(a)  some(a)  slice(a, from, to)  count(n)
//	range(from, to, step)             numbers; the step may be left out
//	generated(generator...)           the checks that follow are a property, tried on these
//	trials(n)  example()              how many examples are drawn for it; one more that is chosen
//	predicate(a)                      asserts a, unless it is nil
//	same(a, b)                        a == b, and the very object b where b is one
//	flat(lists)  record(pairs)        one list of their items; a Record of them
//	matcher(f, use)                   the verdict of f on the operands of the Op use, if f is test code; else use
//	illTyped(a)                       the compiler refuses a
//	decodedAs(key, field)             a data file's key is read into the field of that name
//	needsLibraryBase(base...)         the class runs only if it descends from one outside the test code
//	arguments(row)                    a row as a list: itself, or a list of it alone
//	whole(a)  without(record, key)    a number less its fraction; a record less a field
//	readBack(read(path))              what the test itself has just written there, or else the call
//	positional(row)                   a record's values as a list; any other row as it is
//	option(record, name)  text(a)     a field or else nil; a value as a string
//	items(a)  provided(a)             a record's entries or a list's items; a Func's result or any other value
//	stub(name, behaviour...)          a mock function, whose Funcs run once other code has it
//	calls(stub)                       the list of its calls' arguments
//	decorate(d, f)                    what d returns for Func f, if d is test code; else f
//	isHelper(a)  load(module)         a is a function of the test code; runs a module's top level
//	fields(a)                         what spreading a into a record gives
//	within(manager, f)                manager(f), if manager is test code; else f(manager)
//
// Leave out what does not alter a value: await, casts, parentheses, unwrapping.
func Op(name string, operands ...*Node) *Node { return node(KindOp, name, operands...) }

// Not negates a condition.
func Not(condition *Node) *Node { return Op("!", condition) }

// List is an array, a tuple or a set. As a pattern, it takes a value apart.
func List(items ...*Node) *Node { return node(KindList, "", items...) }

// Record is a map or an object, made of Pairs and Spreads. Its type is "" unless
// it is a class or struct. As a pattern, each Pair's value is a pattern.
func Record(typeName string, fields ...*Node) *Node {
	record := node(KindRecord, typeName, fields...)
	record.Plain = typeName == ""
	return record
}

// Pair is an entry of a Record.
func Pair(key, value *Node) *Node { return node(KindPair, "", key, value) }

// Field is a Pair with a fixed key: a field, a named argument or, among a
// Func's parameters, one with a default.
func Field(name string, value *Node) *Node { return Pair(String(name), value) }

// Spread unpacks a value into a List, Record or Call. As a pattern or a
// parameter, it takes the rest; the parameter Spread(Record("", name)) takes the
// named arguments.
func Spread(value *Node) *Node { return node(KindSpread, "", value) }

// Func is a function; one with a name is declared throughout its block. A
// parameter is a pattern: Name, List, Record, Spread or Field. A method of a
// type T that is declared outside T is named "T.method" and takes the receiver first.
func Func(name string, params []*Node, body ...*Node) *Node {
	return node(KindFunc, name, List(params...), Block(body...))
}

// Block runs nodes in order, in a scope of their own.
func Block(body ...*Node) *Node { return node(KindBlock, "", body...) }

// Bind declares the names of a pattern in the current block.
func Bind(pattern, value *Node) *Node { return node(KindBind, "", pattern, value) }

// Assign writes to a pattern, a Member or an Index. A name that is not declared
// becomes visible throughout the running test, as a field of its class is.
func Assign(target, value *Node) *Node { return node(KindAssign, "", target, value) }

// DefaultExport is the name of what a module offers when no name is asked for.
const DefaultExport = "default"

// Import binds local to a module's export. With the export "", local is the
// module itself; with the local "*", all its exports become visible.
func Import(local, module, export string) *Node {
	return node(KindImport, local, String(module), String(export))
}

// If is a branch or a conditional expression. Lower a switch to a chain of them.
func If(condition, then, otherwise *Node) *Node { return node(KindIf, "", condition, then, otherwise) }

// Each binds pattern to every item in turn. Over a known list it makes a table,
// so a parametrized test is an Each around a Test.
func Each(pattern, items *Node, body ...*Node) *Node {
	return node(KindEach, "", pattern, items, Block(body...))
}

// Loop repeats while a condition holds; nil is for ever.
func Loop(condition *Node, body ...*Node) *Node { return node(KindLoop, "", condition, Block(body...)) }

// Try runs body, with Catch nodes, and then finally.
func Try(body, finally *Node, catches ...*Node) *Node {
	return node(KindTry, "", append([]*Node{body, finally}, catches...)...)
}

// Catch handles the listed types, or all if there are none, and binds name.
func Catch(name string, types []*Node, body ...*Node) *Node {
	return node(KindCatch, name, List(types...), Block(body...))
}

// Return leaves a function or a test.
func Return(value *Node) *Node { return node(KindReturn, "", value) }

// Break leaves a loop.
func Break() *Node { return node(KindBreak, "") }

// Continue starts a loop's next turn.
func Continue() *Node { return node(KindContinue, "") }

// Throw raises an error, which fails a test unless it is caught.
func Throw(value *Node) *Node { return node(KindThrow, "", value) }

// Group is a describe block. A Skip, Focus or Mock in its body, or in a file's,
// applies to every test in it.
func Group(title *Node, body ...*Node) *Node { return node(KindGroup, "", title, Block(body...)) }

// Class is a Group that declares its name: a class, an object or a module. Its
// Funcs and Binds can be reached as members.
func Class(name string, body ...*Node) *Node {
	return node(KindGroup, name, String(name), Block(body...))
}

// Template is a Class whose tests run only where it is included: an abstract
// class, a mixin or shared examples.
func Template(name string, body ...*Node) *Node { return node(KindGroup, name, nil, Block(body...)) }

// Include gives the current group the helpers, hooks and tests of a Class or
// Template. Put it first, so that later declarations override.
func Include(group *Node) *Node { return node(KindInclude, "", group) }

// Test is a test that the runner discovers, or a subtest. Its parameters need
// no declaring. Lower its markers to Skip, Focus and Mock at the start of body.
func Test(title *Node, body ...*Node) *Node { return node(KindTest, "", title, Block(body...)) }

// Before runs before each test of its group or file.
func Before(body ...*Node) *Node { return node(KindHook, "before", Block(body...)) }

// After runs after each test of its group or file.
func After(body ...*Node) *Node { return node(KindHook, "after", Block(body...)) }

// Fixture declares a name whose body runs when a test first reads it, and sees
// that test's own fixtures: a pytest fixture, or RSpec's let.
func Fixture(name string, body ...*Node) *Node { return node(KindFixture, name, Block(body...)) }

// Variants names the list of values for each of which a Fixture's users run.
// Bind it beside the Fixture. A test uses the fixtures that it has as statements.
func Variants(fixture string) *Node { return Name("variants." + fixture) }

// Variant is the current one of a Fixture's Variants.
func Variant(fixture string) *Node { return Name("variant." + fixture) }

// Assert fails the test unless a condition holds. Its value is true, or the
// error when the condition is raises.
func Assert(condition *Node) *Node { return node(KindAssert, "", condition) }

// Fail fails the test. Inside an If, it asserts the opposite of the condition.
func Fail() *Node { return node(KindFail, "") }

// Skip stops a test from running, or its failure from counting. Put it inside
// an If when it has a condition.
func Skip() *Node { return node(KindSkip, "") }

// Tag labels a test, or those of a group, with a string or a class by which a
// build may leave it out.
func Tag(name *Node) *Node { return Op("tagged", name) }

// Unlisted opens a file whose name is not one that its runner looks for unless a
// project says so. Its tests are compared, and none may be moved into it.
func Unlisted() *Node { return If(Op("unlisted"), Skip(), nil) }

// Focus makes the runner leave out the tests that do not have it.
func Focus() *Node { return node(KindFocus, "") }

// Mock replaces a function or method with a stand-in. Both arguments are
// evaluated to strings: name may be a dotted path, of which the last part
// counts, and with a nil name the whole of module is replaced.
func Mock(module, name *Node) *Node { return node(KindMock, "", module, name) }

// Inert holds assertions whose failure the runner never sees. The reason ends
// the sentence "The assertion ...", as in "is not awaited".
func Inert(reason string, body ...*Node) *Node { return node(KindInert, reason, Block(body...)) }
