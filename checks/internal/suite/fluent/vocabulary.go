package fluent

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// matchers are about a subject, a. Each name stands for all with the same gist,
// so isEqualTo also covers equal_to, toEqual, ShouldEqual and isNotEqualTo.
var matchers = tree.Words{
	"be isEqualTo eq eql isEquivalentTo hasValue isEqualByComparingTo containsExactlyElementsOf isEqualToComparingFieldByField": "a == b",
	"containsExactlyEntriesOf containsExactlyEntriesIn isDataClassEqualTo comparesEqualTo isRankedEquallyTo":                    "a == b",
	"isSameAs isSameInstanceAs sameInstance isIdenticalTo":                                                                      "strict(a, b)",
	"isEqualToIgnoringCase isEqualIgnoringCase isEqualToIgnoringWhitespace isEqualToNormalizingWhitespace":                      "loose(a, b)",
	"isEqualToIgnoringNewLines equalToCompressingWhiteSpace isEqualToIgnoringGivenFields":                                       "loose(a, b)",

	"isTrue": "a == true", "isFalse": "a == false", "isTruthy": "a", "isFalsy isFalsey": "!a", "anything": "true",
	"isNull isNil nullValue isAbsent": "a == nil", "isPresent": "a != nil",
	"isEmpty isNullOrEmpty isBlank isNullOrWhiteSpace isNullOrBlank emptyString emptyIterable emptyArray anEmptyMap": "empty(a)",
	"isZero": "a == 0", "isPositive": "a > 0", "isNegative": "a < 0",

	"hasSize hasLength haveCount iterableWithSize arrayWithSize aMapWithSize": "len(a) == b",
	"hasSameSizeAs haveSameCount": "len(a) == len(b)", "containSingle haveSingleItem beSingleton": "len(a) == 1",
	"hasSizeGreaterThan haveCountGreaterThan": "len(a) > b", "hasSizeLessThan haveCountLessThan": "len(a) < b",
	"hasSizeGreaterThanOrEqualTo haveCountGreaterThanOrEqualTo haveCountGreaterOrEqualTo haveAtLeastSize": "len(a) >= b",
	"hasSizeLessThanOrEqualTo haveCountLessThanOrEqualTo haveCountLessOrEqualTo haveAtMostSize":           "len(a) <= b",

	"isGreaterThan isAfter": "a > b", "isGreaterThanOrEqualTo isAtLeast isAfterOrEqualTo beOnOrAfter": "a >= b",
	"isLessThan isBefore": "a < b", "isLessThanOrEqualTo isAtMost isBeforeOrEqualTo beOnOrBefore": "a <= b",
	"isBetween beInRange": "a >= b && a <= c", "isStrictlyBetween": "a > b && a < c",
	"isCloseTo beApproximately equalWithDelta": "near(a, b, c)",

	"contains include containsString hasItem containsIgnoringCase containEquivalentOf containEqual containsOnlyOnce":              "contains(a, b)",
	"containsAll containsAllIn containsAtLeastElementsIn isSupersetOf containsAllEntriesOf matchArray matchObject haveAttributes": "subset(a, b)",
	"containsAtLeast containsSequence containsSubsequence containInOrder":                                                         "subset(a, rest)",
	"containsAnyOf containsAnyElementsOf containsAnyIn":                                                                           "contains(a, rest)",
	"containsNoneOf containsNoneIn": "!contains(a, rest)",
	"containsExactly":               "a == rest", "isIn isOneOf isAnyOf": "contains(rest, a)", "isSubsetOf": "subset(b, a)",
	"containsExactlyInAnyOrder containsInAnyOrder containsOnly":                                           "unordered(a, rest)",
	"containsExactlyInAnyOrderElementsOf hasSameElementsAs equalCanonicalizing containsExactlyElementsIn": "unordered(a, b)",
	"containsKey hasKey": "contains(keys(a), b)", "containsValue": "contains(values(a), b)", "containsEntry hasEntry": "a[b] == c",
	"startsWith": "prefix(a, b)", "endsWith": "suffix(a, b)",
	"matches match matchRegex matchesPattern containsMatch containsPattern": "matches(a, b)",

	"isInstanceOf isExactlyInstanceOf beOfType beAssignableTo beKindOf hasClass isInstanceOfAny": "isType(a, b)",
	"hasToString":                          "text(a) == b",
	"hasMessage":                           "message(a) == b",
	"hasMessageContaining messageContains": "contains(message(a), b)", "hasMessageStartingWith": "prefix(message(a), b)",
	"hasMessageEndingWith": "suffix(message(a), b)", "hasMessageMatching": "matches(message(a), b)",
	"hasCauseInstanceOf hasCauseExactlyInstanceOf withInnerException": "isType(a.cause, b)",
	"matchSnapshot": "snapshot(a)",
}.Spread()

// predicates take a function that says whether an item is right.
var predicates = tree.Words{
	"matches match satisfy be": "b(a)", "allMatch onlyContain allBe": "all(mapped(a, b))", "noneMatch": "!some(mapped(a, b))",
	"anyMatch contains containSingle": "some(mapped(a, b))",
}.Spread()

// views lead from a subject to the part of it that the next matcher is about.
// They are in lower case, and end in the number of their arguments.
var views = tree.Words{
	"hasmessagethat/0 message/0": "message(a)", "size/0 length/0 count/0": "len(a)", "cause/0 hascausethat/0": "a.cause",
	"first/0 singleelement/0 single/0": "a[0]", "element/1 index/1 key/1": "a[b]", "each/0 all/0": "each(a)",
	"asstring/0": "text(a)", "and/1": "b", "transform/1": "b(a)",
	"and/0 which/0 subject/0 should/0 get/0 aslist/0 asinstanceof/1 usingrecursivecomparison/0 usingrecursivefieldbyfieldelementcomparator/0 inorder/0": "a",
}.Spread()

func byGist(words tree.Words) func() tree.Words {
	return sync.OnceValue(func() tree.Words {
		index := tree.Words{}
		for name, meaning := range words {
			key, _ := gist(name)
			index[key] = meaning
		}
		return index
	})
}

var matcherGists, predicateGists = byGist(matchers), byGist(predicates)

var (
	fillers   = strings.Fields("is be to should must has have does a an the of as than with or async")
	negations = strings.Fields("not wont")
)

// gist is what a matcher's name says, without the words that libraries differ in.
func gist(name string) (key string, negated bool) {
	for _, word := range split(name) {
		switch {
		case slices.Contains(negations, word):
			negated = !negated
		case !slices.Contains(fillers, word):
			key += strings.TrimSuffix(word, "s")
		}
	}
	return key, negated
}

func split(name string) []string {
	var spaced strings.Builder
	for _, char := range name {
		if unicode.IsUpper(char) || char == '_' {
			spaced.WriteByte(' ')
		}
		if char != '_' {
			spaced.WriteRune(unicode.ToLower(char))
		}
	}
	return strings.Fields(spaced.String())
}

// soundsLikeMatcher tells a matcher of no known meaning from a view.
func soundsLikeMatcher(name string) bool {
	verbs := strings.Fields("is be to should must wont has have does not contains contain matches all any none only starts ends with")
	words := split(name)
	return len(words) > 0 && slices.Contains(verbs, words[0])
}
