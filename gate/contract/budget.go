package contract

import (
	"slices"
	"strconv"
	"strings"
)

const (
	defaultRounds = 3
	mostRounds    = 5
)

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

var (
	number = `(\d+(?:\.\d+)?|` + strings.Join(numberWords, "|") + `|twenty|single)`
	// amount matches a sign, a number or a range, and the three words after it.
	amount       = lazyRegexp(`([$€£#]|(?:^|\s)-)?\b` + number + `(?:\s*(?:-|–|to|or)\s*` + number + `)?(?:\b|x\b)(%|[ -]*[a-z/]+(?:[ -][a-z/]+){0,2})?`)
	restated     = lazyRegexp(`\b(?:` + strings.Join(numberWords, "|") + `) \((\d+)\)`)
	date         = lazyRegexp(`\d{4}-\d\d-\d\d|\d+:\d\d|\d+(?:\.\d+)?/10\b`)
	progress     = lazyRegexp(`\b(?:round|iteration) \d+ ?(?:of|/) ?(\d+)`)
	share        = lazyRegexp(`\b(\d) (?:out )?of (?:[a-z]+ ){0,2}5 ` + roundWords)
	stopDetail   = lazyRegexp(`\b(?:plateau|diverg|regress|stall)\w*\s*(?:\([^()]*\)|:[^.;\n]*)`)
	clauseEnd    = lazyRegexp(`[;,()\n—]|\.(?:\s|$)|\s(?:-|but|and|with|out of)\s`)
	roundUnit    = lazyRegexp(`\b` + roundWords + `\b`)
	eachRound    = lazyRegexp(`(?:\b(?:per|each|an?|every) |/)` + roundWords)
	fillerWord   = lazyRegexp(`^(?:max|maximum|at|in|for|is|by|of|then|total|only|this|here|before|unless|hard|default|as|on)\b`)
	namesBudget  = lazyRegexp(`\b(?:` + roundWords + `|budget)(?: limit| cap| is| of| to)?\W*$`)
	namesOne     = lazyRegexp(`\b(?:round|iteration|attempt|issue|step|phase|section) $`)
	aboutCeiling = lazyRegexp(`\b(?:ceiling|hard|never|absolute|cannot|allow\w*|policy|protocol|global|extend\w*|exceed\w*|above)\b`)
	aboutDefault = lazyRegexp(`\b(?:default\w*|usual\w*|normally|standard|typical\w*|target|aim|expect\w*)\b`)
	aboutOther   = lazyRegexp(`\b(?:in a row|consecutive|running|plateau\w*|stall\w*|no (?:progress|improvement)|without (?:progress|improvement)|` +
		`used|spent|so far|remaining|left|current\w*|was|were|previous\w*|last|score\w*|min|minimum|at least)\b`)
	opensClause  = lazyRegexp(`(?:^|[^\pL\s` + "`" + `])\s*(?:(?:the|our|its|this job's) )?$`)
	unbounded    = lazyRegexp(`\b(?:unlimited|no limit|infinite|unbounded|as many as)\b`)
	statesRounds = lazyRegexp(`\b(?:max(?:imum)?[ _-]?(?:rounds|iterations)|(?:round|iteration)s?[ _-](?:budget|limit))\W{0,3}(?:[:=]|is|of)|` +
		`\bbudget\W{0,3}(?:[:=]|is|of)[^.;]{0,30}\b(?:rounds?|iterations?)\b`)
)

// How firmly a number is given as this job's budget, least first.
const (
	givenAsCeiling = iota
	givenAsDefault
	givenBare
	givenInRounds
	givenForThisJob
)

type budgetClaim struct{ rounds, firmness, line int }

// readBudget takes the number that is given most firmly as this job's budget,
// so that "the ceiling is 5; this job gets 2 rounds" reads as 2.
func readBudget(all sections, inherited int) (int, error) {
	var claims []budgetClaim
	for _, p := range all.about(topicBudget) {
		text := strings.ToLower(p.text())
		found := budgetClaims(text, p.line)
		if len(found) == 0 && unbounded().MatchString(text) && !strings.Contains(text, "never") {
			return 0, errorAt(p.line, "the round budget has no limit; give a number from 1 to %d", mostRounds)
		}
		claims = append(claims, found...)
	}
	if len(claims) == 0 {
		claims = budgetInPassing(all)
	}
	if len(claims) == 0 {
		return inherited, nil
	}
	return firmest(claims)
}

// budgetInPassing finds a remark such as "Budget: 2 rounds" outside any section.
func budgetInPassing(all sections) []budgetClaim {
	for _, p := range slices.Concat(all.about(topicNone), all.about(topicProofs), all.about(topicDone)) {
		text := strings.ToLower(p.text())
		// Within a sentence, "max iterations" is more likely the product's own.
		if at := statesRounds().FindStringIndex(text); at != nil && p.kind != pieceCode && opensClause().MatchString(text[:at[0]]) {
			sentence, _, _ := strings.Cut(text[at[0]:], ". ")
			if claims := budgetClaims(sentence, p.line); len(claims) > 0 {
				return claims
			}
		}
	}
	return nil
}

func firmest(claims []budgetClaim) (int, error) {
	best := slices.MaxFunc(claims, func(a, b budgetClaim) int { return a.firmness - b.firmness })
	for _, claim := range claims {
		switch {
		case claim.firmness != best.firmness || claim.rounds == best.rounds:
		case claim.rounds == mostRounds && claim.line == best.line && best.rounds < mostRounds:
			// "2 rounds, 5 rounds at most" only restates the ceiling.
		default:
			return 0, errorAt(claim.line, "the round budget is ambiguous: it could be %d or %d; state one number, as in \"Up to %d rounds\"",
				best.rounds, claim.rounds, defaultRounds)
		}
	}
	if best.rounds < 1 || best.rounds > mostRounds {
		return 0, errorAt(best.line, "the round budget is %d, but it must be from 1 to %d; split a job that needs more rounds", best.rounds, mostRounds)
	}
	return best.rounds, nil
}

func budgetClaims(text string, line int) []budgetClaim {
	text = strings.NewReplacer("_", " ", "`", "").Replace(text)
	text = progress().ReplaceAllString(restated().ReplaceAllString(date().ReplaceAllString(text, ""), "$1"), "$1 rounds")
	text = share().ReplaceAllString(stopDetail().ReplaceAllString(text, ""), "$1 rounds")
	var claims []budgetClaim
	for _, clause := range clauseEnd().Split(text, -1) {
		for _, at := range amount().FindAllStringSubmatchIndex(clause, 8) {
			if claim, ok := claimAt(clause, at); ok {
				claim.line = line
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

func claimAt(clause string, at []int) (_ budgetClaim, ok bool) {
	group := func(n int) string {
		if at[2*n] < 0 {
			return ""
		}
		return strings.TrimSpace(clause[at[2*n]:at[2*n+1]])
	}
	sign, digits, unit, before := group(1), group(2), strings.TrimLeft(group(4), "- "), clause[:at[0]]
	if group(3) != "" {
		digits = group(3)
	}
	rounds, whole := wholeNumber(digits)
	inRounds := roundUnit().MatchString(unit) && !eachRound().MatchString(unit)
	switch {
	case !whole, sign != "" && sign != "-", namesOne().MatchString(before):
		return budgetClaim{}, false
	case !inRounds && unit != "" && !fillerWord().MatchString(unit), !inRounds && eachRound().MatchString(clause):
		return budgetClaim{}, false
	case aboutOther().MatchString(clause) && !strings.Contains(before, "max") && !strings.Contains(before, "up to"):
		return budgetClaim{}, false
	case sign == "-":
		rounds = -rounds
	}
	claim := budgetClaim{rounds: rounds, firmness: givenBare}
	switch {
	case strings.Contains(clause, "this job"):
		claim.firmness = givenForThisJob
	case aboutCeiling().MatchString(clause):
		claim.firmness = givenAsCeiling
	case aboutDefault().MatchString(clause):
		claim.firmness = givenAsDefault
	case inRounds || namesBudget().MatchString(before):
		claim.firmness = givenInRounds
	case rounds == mostRounds && strings.TrimSpace(clause) != digits:
		// As in "3 (max 5)".
		claim.firmness = givenAsCeiling
	}
	return claim, true
}

func wholeNumber(text string) (_ int, ok bool) {
	switch at := slices.Index(numberWords, text); {
	case at >= 0:
		return at, true
	case text == "single":
		return 1, true
	case text == "twenty":
		return 20, true
	case strings.Contains(text, "."):
		return 0, false
	}
	value, _ := strconv.Atoi(text) // Out of range, it is the largest int, which is refused later.
	return value, true
}
