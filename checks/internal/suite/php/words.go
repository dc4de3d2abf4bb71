package php

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// assertions are PHPUnit's, without the word assert and any Not.
var assertions = tree.Words{
	"Same": "strict(b, a)", "Equals": "loose(b, a)", "EqualsIgnoringCase": "loose(strtolower(b), a)",
	"EqualsCanonicalizing": "unordered(b, a)", "EqualsWithDelta": "near(b, a, c)", "JsonStringEqualsJsonString": "b == a",
	"True": "a", "False": "!a", "Null": "a == nil", "Empty": "blank(a)", "Count": "len(b) == a", "SameSize": "len(b) == len(a)",
	"GreaterThan": "b > a", "GreaterThanOrEqual": "b >= a", "LessThan": "b < a", "LessThanOrEqual": "b <= a",
	"Contains ContainsEquals StringContainsString StringContainsStringIgnoringCase": "contains(b, a)",

	"ArrayHasKey": "contains(keys(b), a)", "ArraySubset": "subset(b, a)", "StringStartsWith": "prefix(b, a)", "StringEndsWith": "suffix(b, a)",
	"MatchesRegularExpression MatchRegularExpression RegExp StringMatchesFormat": "matches(b, a)",

	"InstanceOf": "isType(b, a)", "IsArray": "isType(a, array)", "IsString": "isType(a, string)", "IsInt": "isType(a, int)", "IsBool": "isType(a, bool)",
	"IsFloat": "isType(a, float)", "IsNumeric": "isType(a, numeric)", "IsObject": "isType(a, object)", "IsCallable": "isType(a, callable)",
	"IsIterable": "isType(a, iterable)", "IsScalar": "isType(a, scalar)", "IsResource": "isType(a, resource)", "InternalType": "isType(b, a)",
	"FileExists FileExist DirectoryExists DirectoryExist": "exists(a)", "MatchesSnapshot MatchesJsonSnapshot": "snapshot(a)",
}.Spread()

// responses are about a response, a.
var responses = tree.Words{
	"Status": "a.status == b", "Successful": "isType(a.status, successful)", "Json JsonFragment": "subset(a.json, b)", "ExactJson": "a.json == b",
	"JsonPath": "a.json[b] == c", "See SeeText": "contains(a.body, b)", "DontSee": "!contains(a.body, b)",
}.Spread()

var functions = tree.Words{
	"count sizeof strlen": "len(a)", "empty": "blank(a)", "isset": "a != nil", "is_null": "a == nil", "abs": "abs(a)", "strval": "text(a)",
	"in_array": "contains(b, a)", "array_key_exists": "contains(keys(b), a)", "array_keys": "keys(a)", "preg_match": "matches(b, a)",
	"str_contains": "contains(a, b)", "str_starts_with": "prefix(a, b)", "str_ends_with": "suffix(a, b)", "substr array_slice": "slice(a, b, c)",
	"is_array": "isType(a, array)", "is_string": "isType(a, string)", "is_int": "isType(a, int)", "is_bool": "isType(a, bool)",
	"is_float": "isType(a, float)", "is_object": "isType(a, object)", "is_resource": "isType(a, resource)", "is_callable": "isType(a, callable)",
	"file_exists": "exists(a)", "anything": "any()", "equalTo": "a",
}.Spread()

var methods = tree.Words{"getMessage/0": "message(a)", "__toString/0": "text(a)", "count/0": "len(a)"}

var pest = fluent.Style{Refine: refine, Words: fluent.Gists(tree.Words{
	"toBe": "strict(a, b)", "toEqual": "loose(a, b)", "toBeTrue": "a", "toBeFalse": "!a", "toBeTruthy": "a != nil", "toHaveKeys": "contains(keys(a), b)",
	"toBeArray": "isType(a, array)", "toBeString": "isType(a, string)", "toBeInt": "isType(a, int)", "toBeBool": "isType(a, bool)",
	"toBeFloat": "isType(a, float)", "toBeNumeric": "isType(a, numeric)", "toBeObject": "isType(a, object)", "toBeCallable": "isType(a, callable)",
})}

// refine makes one claim of those that PHP's two equalities do not tell apart.
func refine(condition *tree.Node) *tree.Node {
	subject, want := condition.Kid(0), condition.Kid(1)
	switch {
	case condition.Text == "loose" && subject.Is(tree.KindOp) && subject.Text == "len":
		return tree.Op("==", subject, want)
	case (condition.Text == "strict" || condition.Text == "loose") && want.Is(tree.KindBool):
		if want.Text == "true" {
			return subject
		}
		return tree.Not(subject)
	}
	return condition
}
