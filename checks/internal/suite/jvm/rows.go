package jvm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// tabulate runs a test once for each row that its method or its class is given.
func tabulate(c Class, m Method, test *tree.Node) *tree.Node {
	var sources []*tree.Node
	pattern := tree.List(m.Params...)
	for _, mark := range m.Marks {
		if rows := rowsOf(mark, m); rows != nil {
			sources = append(sources, tree.Spread(rows))
		}
		if mark.Name == "EnumSource" && mark.Named("mode") != nil {
			body := test.Kid(1)
			for _, name := range values(mark.Named("names")) {
				body.Kids = slices.Insert(body.Kids, 0, lower.SkipIf(tree.Op(mark.Named("mode").Text, name), mark.Span))
			}
		}
	}
	if len(m.Params) == 1 && m.Marks.Find("Test") == nil {
		pattern = m.Params[0]
	}
	switch {
	case len(sources) == 1:
		test = tree.Each(pattern, sources[0].Kid(0), test).At(m.Span)
	case len(sources) > 1:
		test = tree.Each(pattern, tree.List(sources...), test).At(m.Span)
	}
	for _, provider := range c.Methods {
		if provider.Marks.Find("Parameters") != nil && provider.Marks.Find("Test") == nil && len(c.Params) > 0 {
			return tree.Each(tree.List(c.Params...), tree.Call(tree.Name(provider.Name)), test).At(m.Span)
		}
	}
	return test
}

// listed returns the main argument of an annotation as a list.
func listed(mark lower.Mark) []*tree.Node {
	var items []*tree.Node
	for _, arg := range append(lower.Positional(mark.Args), mark.Named("value")) {
		items = append(items, values(arg)...)
	}
	return items
}

func rowsOf(mark lower.Mark, m Method) *tree.Node {
	switch mark.Name {
	case "ValueSource":
		if len(mark.Args) > 0 {
			return tree.List(values(mark.Args[0].Kid(1))...)
		}
	case "NullSource":
		return tree.List(tree.Nil().At(mark.Span))
	case "EmptySource":
		return tree.List(tree.String("").At(mark.Span))
	case "NullAndEmptySource":
		return tree.List(tree.Nil().At(mark.Span), tree.String("").At(mark.Span))
	case "CsvSource":
		return csvRows(mark, m.Types)
	case "MethodSource", "FieldSource":
		return providedRows(mark, m.Name)
	case "EnumSource":
		return enumRows(mark, m.Types)
	case "CsvFileSource":
		return csvFileRows(mark, m.Types)
	case "ArgumentsSource":
		return tree.Op(mark.Name, mark.Args...)
	case "Test":
		if provider := mark.Named("dataProvider"); provider.Is(tree.KindString) {
			return tree.Call(tree.Name(provider.Text))
		}
	}
	return nil
}

func providedRows(mark lower.Mark, testName string) *tree.Node {
	names := listed(mark)
	if len(names) == 0 {
		names = []*tree.Node{tree.String(testName)}
	}
	var sources []*tree.Node
	for _, name := range names {
		provider := tree.Name(name.Text)
		if class, member, elsewhere := strings.Cut(name.Text, "#"); elsewhere {
			provider = tree.Member(tree.Name(lower.Simple(class)), lower.Simple(member))
		}
		if mark.Name == "MethodSource" {
			provider = tree.Call(provider)
		}
		sources = append(sources, tree.Spread(provider))
	}
	if len(sources) == 1 {
		return sources[0].Kid(0)
	}
	return tree.List(sources...)
}

func enumRows(mark lower.Mark, types []string) *tree.Node {
	if len(types) == 0 {
		return nil
	}
	enum := tree.Name(types[0])
	if mark.Named("names") == nil || mark.Named("mode") != nil {
		return tree.Call(tree.Member(enum, "values"))
	}
	rows := tree.List()
	for _, name := range values(mark.Named("names")) {
		rows.Kids = append(rows.Kids, tree.Member(enum, name.Text).At(name.Span))
	}
	return rows
}

func csvRows(mark lower.Mark, types []string) *tree.Node {
	lines, quote := listed(mark), "'"
	if block := mark.Named("textBlock"); block != nil {
		for line := range strings.Lines(block.Text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				lines = append(lines, tree.String(line).At(block.Span))
			}
		}
	}
	if mark.Named("useHeadersInDisplayName").Is(tree.KindBool) && len(lines) > 0 {
		lines = lines[1:]
	}
	if own := mark.Named("quoteCharacter"); own != nil {
		quote = own.Text
	}
	delimiter := cmp.Or(mark.Named("delimiter", "delimiterString"), tree.String(",")).Text
	rows := tree.List()
	for _, line := range lines {
		row := tree.List(line)
		if line.Is(tree.KindString) {
			row.Kids = nil
			for i, cell := range cells(line.Text, delimiter, quote) {
				row.Kids = append(row.Kids, cellValue(cell, quote, types[min(i, len(types)):], values(mark.Named("nullValues"))))
			}
		}
		if len(types) == 1 {
			row = row.Kid(0)
		}
		rows.Kids = append(rows.Kids, row.At(line.Span))
	}
	return rows
}

// csvFileRows reads the files as the evaluator knows a CSV library to.
func csvFileRows(mark lower.Mark, types []string) *tree.Node {
	line, row, rows := tree.Name("line"), tree.List(), tree.List()
	for i, typeName := range types {
		conversion := map[bool]string{false: "cell", true: "trim"}[typeName == "String"]
		row.Kids = append(row.Kids, tree.Call(tree.Name(conversion), tree.Index(line, tree.Number(strconv.Itoa(i)))))
	}
	if len(types) == 1 {
		row = row.Kid(0)
	}
	skipped := mark.Named("numLinesToSkip")
	if headed := mark.Named("useHeadersInDisplayName"); skipped == nil && headed != nil && headed.Text == "true" {
		skipped = tree.Number("1")
	}
	for _, file := range slices.Concat(values(mark.Named("resources")), values(mark.Named("files"))) {
		lines := tree.Op("slice", tree.Call(tree.Member(tree.Name("csv"), "reader"), file), skipped)
		rows.Kids = append(rows.Kids, tree.Spread(tree.Op("mapped", lines, tree.Func("", []*tree.Node{line}, tree.Return(row)))))
	}
	return rows
}

func cells(line, delimiter, quote string) []string {
	var found []string
	for part := range strings.SplitSeq(line, delimiter) {
		if last := len(found) - 1; last >= 0 && strings.HasPrefix(strings.TrimSpace(found[last]), quote) && strings.Count(found[last], quote)%2 == 1 {
			found[last] += delimiter + part
		} else {
			found = append(found, part)
		}
	}
	return found
}

// cellValue converts a cell as JUnit does, by the type of its parameter, which is the first of types.
func cellValue(cell, quote string, types []string, nulls []*tree.Node) *tree.Node {
	cell = strings.TrimSpace(cell)
	if cell == "" || slices.ContainsFunc(nulls, func(null *tree.Node) bool { return null.Text == cell }) {
		return tree.Nil()
	}
	if inner, quoted := strings.CutPrefix(cell, quote); quoted {
		cell = strings.ReplaceAll(strings.TrimSuffix(inner, quote), quote+quote, quote)
	}
	_, notNumber := strconv.ParseFloat(strings.ReplaceAll(cell, "_", ""), 64)
	switch {
	case len(types) == 0 || types[0] == "String" || strings.EqualFold(types[0], "char"):
		return tree.String(cell)
	case notNumber == nil:
		return tree.Number(cell)
	case cell == "true" || cell == "false":
		return tree.Bool(cell == "true")
	case cell == strings.ToUpper(cell) && !strings.ContainsAny(cell, " -:/."):
		return tree.Member(tree.Name(types[0]), cell)
	}
	return tree.String(cell)
}
