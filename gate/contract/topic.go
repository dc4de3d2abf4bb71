package contract

import (
	"regexp"
	"strings"
)

// A topic is what a section is about.
type topic int

const (
	topicNone topic = iota
	topicGoal
	topicBar
	topicCriteria
	topicProofs
	topicDone
	topicBudget
	topicSettings
	// topicExcluded is a section that says that its content does not apply.
	topicExcluded
)

const (
	qualifiers = `(?:(?:the|our|my|this|job|job s|task|gauntlet|main|primary|overall|concrete|named|pinned|frozen|` +
		`automated|automatic|required|mandatory|binary|measurable|testable|exact|hard|standing|deterministic|executable|final) )*`
	roundWords = `(?:rounds?|iterations?|attempts?|loops?|cycles?|retries|retry|tries|passes)`
)

func titled(names string) func() *regexp.Regexp {
	return lazyRegexp(`^` + qualifiers + `(?:` + names + `)$`)
}

var topics = []struct {
	topic topic
	// exact matches a whole title; phrase is distinct enough to match a part.
	exact, phrase func() *regexp.Regexp
}{
	{topicDone, titled(`definition of done|dod|done definition`), lazyRegexp(`\bdefinition of done\b`)},
	{topicProofs, titled(`proofs?(?: commands?| command s| of (?:work|completion|done))?|` +
		`(?:verification|validation|verify|test|check|gate|acceptance) commands?|commands? to (?:run|prove it)`),
		lazyRegexp(`\bproof commands?\b|\bproofs? (?:and )?verification\b|\bverification (?:and )?proofs?\b`)},
	{topicCriteria, titled(`(?:(?:acceptance|success|completion|exit|done|pass) )?(?:criteria|criterion)|acceptance(?: checklist)?|done when`),
		lazyRegexp(`\b(?:acceptance|success) criteria\b`)},
	{topicBudget, titled(`(?:` + roundWords + ` )?budget|(?:max|maximum)(?: number of)? ` + roundWords + `|` +
		roundWords + ` (?:limit|cap|max|ceiling)|rounds|iterations`),
		lazyRegexp(`\b(?:iteration|round|loop)s? budget\b|^budget (?:and )?stop|\bmax(?:imum)? (?:rounds|iterations)\b`)},
	{topicGoal, titled(`goals?(?: statement)?|objectives?|mission`), lazyRegexp(`^(?:the )?(?:goal|objective)s? (?:and|of|in|for|scope|summary|context|objective)\b`)},
	{topicBar, titled(`(?:(?:quality|reference|comparison) )?bar(?: to (?:beat|clear|meet|match))?`),
		lazyRegexp(`\b(?:concrete|quality) bar\b|^(?:the )?bar (?:and )?reference\b`)},
	{topicSettings, titled(`(?:optional |gate |contract )?settings|gauntlet (?:config|configuration)`), nil},
}

// vagueProofs are titles that mean the proof commands only in a contract that
// has no plainer one.
var vagueProofs = titled(`commands?|verification|validation|verify|checks|how to (?:verify|test|prove it)`)

var (
	parenthesis = lazyRegexp(`\([^()]*\)|\[[^\[\]]*\]`)
	shortcode   = lazyRegexp(`(?:^|\s):[a-z0-9_+-]+:`)
	numbering   = lazyRegexp(`(?i)^[^\pL]*(?:(?:step|section|part|phase) \d+\s*[:.)—–-]?|[ivx]{1,4}[.)]|[a-h][.)])\s`)
	titleEnd    = lazyRegexp(`[:：=—–]|\s-+\s|,`)
	nonLetters  = lazyRegexp(`[^\pL]+`)
	camelHump   = lazyRegexp(`(\p{Ll}{3})(\p{Lu}\p{Ll})`)
	// exclusion matches a title that disowns what stands under it.
	exclusion = lazyRegexp(`^(?:(?:do not|don t|never) run|` +
		`(?:expected|sample|example|last|actual) (?:output|results?|run)|output$|examples?$|for example|manual(?:ly)?\b(?:$| check| step| test| verif| qa)|by hand|` +
		`(?:old|older|previous|former|earlier|retired|superseded|deprecated|archived|optional|example|sample|manual) (?:proof|command|contract|acceptance|criteria|version|check)|` +
		`optional$|history$|archive$|changelog$|rollback$|troubleshooting$)`)
	outOfScope = lazyRegexp(`^(?:non goals?|out of scope|not (?:in scope|run|pinned|part of|required))`)
	disowned   = lazyRegexp(`(?i)[(\[—–:-]\s*(?:old|superseded|deprecated|retired|archived|obsolete|not run|do not run)\s*(?:[)\],;]|$)`)
	commentary = lazyRegexp(`\b(?:notes?|about|why|how|not|no|without|results?|output|logs?|history|changes)\b`)
)

// splitTitle separates a heading such as "2. Goal: ship it" into its name and
// what follows.
func splitTitle(title string) (name, rest string) {
	title = numbering().ReplaceAllString(shortcode().ReplaceAllString(title, " "), "")
	masked := parenthesis().ReplaceAllStringFunc(title, func(aside string) string { return strings.Repeat(" ", len(aside)) })
	for _, at := range titleEnd().FindAllStringIndex(masked, 4) {
		if !decoration().MatchString(masked[:at[0]]) {
			return masked[:at[0]], strings.TrimSpace(title[at[1]:])
		}
	}
	return masked, ""
}

func titleWords(title string) string {
	name, _ := splitTitle(title)
	return strings.TrimSpace(nonLetters().ReplaceAllString(strings.ToLower(camelHump().ReplaceAllString(name, "$1 $2")), " "))
}

const maxTitleLength = 2000

// exactTopic recognises a title that is a section's name and nothing else.
func exactTopic(title string) topic {
	if len(title) > maxTitleLength {
		return topicNone
	}
	return topicNamed(titleWords(title))
}

func topicNamed(words string) topic {
	for _, known := range topics {
		if known.exact().MatchString(words) {
			return known.topic
		}
	}
	return topicNone
}

// topicOf also recognises a title that has a section's name among other words.
func topicOf(title string) topic {
	if len(title) > maxTitleLength {
		return topicNone
	}
	words := titleWords(title)
	if exclusion().MatchString(words) || outOfScope().MatchString(words) || disowned().MatchString(title) {
		return topicExcluded
	}
	if exact := topicNamed(words); exact != topicNone || commentary().MatchString(words) {
		return exact
	}
	for _, known := range topics {
		if known.phrase != nil && known.phrase().MatchString(words) {
			return known.topic
		}
	}
	return topicNone
}
