package setting

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// unknown is the default of a setting whose default is not known.
const unknown = "?"

var (
	quantity = regexp.MustCompile(`^(-?\d*\.?\d+)[dfl]?\s*([a-z%]*)$`)
	units    = map[string]float64{"": 1, "%": 1, "b": 1, "k": 1e3, "kb": 1e3, "kib": 1 << 10, "mb": 1e6, "mib": 1 << 20, "ms": 1, "s": 1e3}
	// severities order the words that stand for a number.
	severities = map[string]float64{
		"style": 0, "refactor": 0, "r": 0, "info": 0.5, "convention": 0.5, "c": 0.5, "low": 1, "moderate": 2, "medium": 2,
		"warning": 2, "w": 2, "high": 3, "error": 3, "e": 3, "critical": 4, "fatal": 4, "f": 4, "none": 5, "max": 10,
	}
	levels = map[string]float64{
		"": 0, "0": 0, "off": 0, "false": 0, "none": 0, "allow": 0, "ignore": 0, "suppress": 0, "disable": 0, "disabled": 0, "skip": 0,
		"silent": 0.5, "info": 1, "information": 1, "hint": 1, "suggestion": 1, "basic": 1, "annotations": 1, "refactor": 1,
		"convention": 1, "default": 1, "minimum": 1.5, "pending": 1, "lenient": 1,
		"1": 2, "warn": 2, "warning": 2, "warnings": 2, "standard": 2, "recommended": 2.5,
		"2": 3, "error": 3, "deny": 3, "true": 3, "on": 3, "enable": 3, "enabled": 3, "normal": 3, "strict": 3, "always": 3, "never": 3,
		"fatal": 3, "forbid": 4, "all": 4,
	}
	switches = map[string]float64{"true": 1, "yes": 1, "on": 1, "1": 1, "enabled": 1, "false": 0, "no": 0, "off": 0, "0": 0, "": 0, "disabled": 0}
)

// strictness places a value on a scale on which more is stricter.
func (f Fact) strictness(value string) (rank float64, ok bool) {
	value = strings.ToLower(strings.TrimSpace(value))
	switch f.direction {
	case level:
		rank, ok = levels[value]
	case strict, lax:
		rank, ok = switches[value]
	default:
		rank, ok = f.number(value)
	}
	if f.direction == ceiling || f.direction == lax {
		rank = -rank
	}
	return rank, ok
}

func (f Fact) number(value string) (float64, bool) {
	none := math.Inf(1)
	if f.direction == floor {
		none = 0
	}
	if value == "" || value == "false" || value == "infinity" {
		return none, true
	}
	if severity, ok := severities[value]; ok {
		return severity, true
	}
	parts := quantity.FindStringSubmatch(strings.ReplaceAll(value, "_", ""))
	if parts == nil || units[parts[2]] == 0 {
		return 0, false
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	switch {
	case number < 0 && f.direction == ceiling:
		number = none
	case f.tool.Name == "JaCoCo" && f.direction == floor && number <= 1 && parts[2] == "":
		number = math.Round(number*1e6) / 1e4
	}
	return number * units[parts[2]], err == nil
}

// looser reports whether after is a looser value than before. A limit that
// stops being a number that can be read is not known to hold, so it is looser.
func (f Fact) looser(before, after string) bool {
	was, wasRead := f.strictness(before)
	is, isRead := f.strictness(after)
	if f.direction == floor && was < 0 && is == 0 {
		// A negative floor counts uncovered lines.
		return true
	}
	return wasRead && ((isRead && is < was) || (!isRead && f.direction.isNumber() && before != ""))
}
