package jvm

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// assertions are those of JUnit, TestNG and kotlin.test, without their message.
// A name ends in the number of its operands.
var assertions = tree.Words{
	"assertEquals/2 assertArrayEquals/2 assertIterableEquals/2 assertLinesMatch/2 assertContentEquals/2 assertEqualsDeep/2": "b == a",
	"assertNotEquals/2": "b != a", "assertSame/2": "strict(b, a)", "assertNotSame/2": "!strict(b, a)",
	"assertTrue/1 assert/1 check/1": "a", "assertFalse/1": "!a", "assertNull/1": "a == nil", "assertNotNull/1": "a != nil",
	"assertInstanceOf/2": "isType(b, a)", "assertIs/2": "isType(b, a)", "assertIsNot/2": "!isType(b, a)",
	"assertContains/2": "contains(a, b)", "assertEqualsNoOrder/2": "unordered(a, b)",
}.Spread()

// assumptions give the condition under which a test is skipped.
var assumptions = tree.Words{"assumeTrue": "!a", "assumeFalse": "a", "assumeNotNull": "a == nil", "assumeNoException": "a != nil"}

// methods are the standard libraries' ways to say what a matcher says.
var methods = tree.Words{
	"equals/1 contentEquals/1": "a == b", "equalsIgnoreCase/1": "loose(a, b)", "isInstance/1": "isType(b, a)",
	"size/0 length/0 count/0": "len(a)", "isEmpty/0 isNullOrEmpty/0": "empty(a)", "isNotEmpty/0": "!empty(a)", "isPresent/0": "a != nil",
	"contains/1": "contains(a, b)", "containsAll/1": "subset(a, b)", "containsKey/1": "contains(keys(a), b)", "keySet/0": "keys(a)",
	"startsWith/1": "prefix(a, b)", "endsWith/1": "suffix(a, b)", "matches/1": "matches(a, b)",
	"getMessage/0 message/0": "message(a)", "getCause/0": "a.cause", "toString/0": "text(a)",
	"get/1": "a[b]", "first/0 getFirst/0": "a[0]",
	"substring/1 subList/2 substring/2 drop/1 skip/1": "slice(a, b, c)", "take/1 limit/1": "slice(a, 0, b)", "dropLast/1": "slice(a, 0, -b)",
	"map/1": "mapped(a, b)", "filter/1": "filtered(a, b)",
	"allMatch/1 all/1": "all(mapped(a, b))", "noneMatch/1 none/1": "!some(mapped(a, b))", "anyMatch/1": "some(mapped(a, b))",
	"stream/0 iterator/0 toList/0 toTypedArray/0 asSequence/0 toLong/0 toDouble/0 intValue/0 longValue/0 doubleValue/0": "a",
	"entrySet/0": "entries(a)", "withIndex/0": "enumerate(a)", "to/1": "pair(a, b)", "plusOrMinus/1": "approx(a, b)", "toRegex/0": "regex(a)",
	"let/1 also/1 use/1": "b(a)",
}.Spread()

// functions are static, and known with their class or, where that is usual, without.
var functions = tree.Words{
	"Objects.equals Arrays.equals Arrays.deepEquals Objects.deepEquals": "a == b", "Objects.isNull": "a == nil", "Objects.nonNull": "a != nil",
	"Math.abs abs": "abs(a)", "Arrays.stream Objects.requireNonNull requireNotNull checkNotNull": "a", "Pattern.compile Regex": "regex(a)",
	"within offset withPrecision byLessThan withinPercentage withPercentage Offset.offset Percentage.withPercentage": "a",
	"Named.of named": "b", "Pair": "pair(a, b)", "Integer.valueOf Long.valueOf Double.valueOf Boolean.valueOf": "a",
	"any anyString anyInt anyLong anyDouble anyBoolean anyList anyMap anySet anyCollection anyObject anyOrNull notNull": "any()",
	"eq same": "a",
}.Spread()

var constants = tree.Words{"Boolean.TRUE": "true", "Boolean.FALSE": "false", "Double.MAX_VALUE Double.POSITIVE_INFINITY": "1e308"}.Spread()

var (
	// lists make a list of their arguments.
	lists = strings.Fields(`List.of Set.of Stream.of IntStream.of LongStream.of DoubleStream.of Arrays.asList asList ImmutableList.of ImmutableSet.of
		Collections.singletonList singletonList Collections.singleton Collections.emptyList emptyList Collections.emptySet emptySet Stream.empty
		listOf setOf arrayOf mutableListOf mutableSetOf arrayListOf sequenceOf intArrayOf longArrayOf doubleArrayOf byteArrayOf emptyArray Triple row tuple`)
	// rowMakers make the arguments of one run of a parameterized test.
	rowMakers = strings.Fields("Arguments.of Arguments.arguments arguments")
	// holders are the classes whose static methods mean the same without them.
	holders = strings.Fields(`Assert Assertions TestCase AssertJUnit MatcherAssert Matchers CoreMatchers Truth Truth8 Assume Assumptions
		Mockito BDDMockito ArgumentMatchers BDDAssertions SoftAssertions DynamicTest`)
	// wrappers run their last argument on the spot, and let its failures through.
	wrappers = strings.Fields("runTest runBlocking runBlockingTest withContext coroutineScope withClue assertTimeout assertTimeoutPreemptively run")
)

var (
	assertJ  = fluent.Style{Words: fluent.Gists(tree.Words{"hasNoCause": "a.cause == nil", "contentEquals": "a == b"})}
	truth    = fluent.Style{Words: fluent.Gists(tree.Words{"containsExactly": "unordered(a, rest)"})}
	kotest   = fluent.Style{Words: fluent.Gists(tree.Words{"containExactly": "a == b", "containExactlyInAnyOrder": "unordered(a, b)", "beTypeOf": "isType(a, b)"})}
	hamcrest = fluent.Style{Words: fluent.Gists(tree.Words{"contains arrayContaining": "a == rest"})}
)
