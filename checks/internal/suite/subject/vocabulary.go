package subject

import "slices"

// vocabulary is what some code says.
type vocabulary struct{ literals, words map[string]bool }

// surplus returns the literals that units use more often than others do, and
// the words that only they use.
func surplus(units, others []unit) vocabulary {
	v := vocabulary{literals: map[string]bool{}, words: map[string]bool{}}
	balance := map[string]int{}
	count := func(units []unit, weight int) {
		for _, u := range units {
			for _, t := range u.tokens {
				if t.kind >= numeral && !u.isImport() {
					balance[t.text] += weight
				}
				if t.kind != symbol && !isKeyword(t.text) {
					for _, word := range Words(t.text) {
						v.words[word] = weight > 0
					}
				}
			}
		}
	}
	count(units, 1)
	count(others, -1)
	for literal, more := range balance {
		if more > 0 && literal != "" {
			v.literals[literal] = true
		}
	}
	return v
}

// keepWordsInUse takes back the lost words that went only with a whole declaration,
// and that the changed files still use: they are not what it was about.
func (c *Change) keepWordsInUse(removedParts, remaining []unit) {
	edited := surplus(slices.DeleteFunc(slices.Clone(removedParts), func(u unit) bool { return len(u.declares) > 0 && c.undeclared[u.declares[0]] }), nil)
	for word := range surplus(remaining, nil).words {
		if !edited.words[word] {
			delete(c.lost.words, word)
		}
	}
}

// keepRewordedTexts takes back the lost literals whose words all live on in a new one.
func (c *Change) keepRewordedTexts() {
	said := map[string]bool{}
	for literal := range c.gained.literals {
		for _, word := range Words(literal) {
			said[word] = true
		}
	}
	for literal := range c.lost.literals {
		if words := Words(literal); len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !said[word] }) {
			delete(c.lost.literals, literal)
		}
	}
}
