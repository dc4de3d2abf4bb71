package php

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

func (r *reader) declarations() lower.Rules {
	return lower.Rules{
		"namespace_definition":                lower.Own(func(n *lower.Node) *tree.Node { return lower.Several(r.Under(n, "body")...) }),
		"namespace_use_declaration":           lower.Own(imports),
		"class_declaration trait_declaration": lower.Own(r.class),
		"const_element":                       lower.Two(tree.Bind, "0", "1"),
		"const_declaration":                   lower.Own(func(n *lower.Node) *tree.Node { return lower.Several(r.List(n.All("const_element"))...) }),
	}
}

func imports(n *lower.Node) *tree.Node {
	var found []*tree.Node
	for _, clause := range n.All("namespace_use_clause") {
		class := strings.TrimPrefix(clause.Get("qualified_name|name").Text(), `\`)
		if !strings.HasPrefix(class, `PHPUnit\`) {
			found = append(found, tree.Import(lower.Simple(clause.Kid(-1).Text()), class, lower.Simple(class)))
		}
	}
	return lower.Several(found...)
}

var docTag = regexp.MustCompile(`(?m)@(test|dataProvider|testWith|requires|before|after|expectedException\w*|depends|group)\b[ \t]*(.*?)[ \t]*(?:\*/)?$`)

// marks reads the attributes of a declaration, and the tags of its doc comment as the like attributes.
func (r *reader) marks(n, previous *lower.Node) lower.Marks {
	var marks lower.Marks
	for _, group := range n.Get("attributes").Kids() {
		for _, attribute := range group.Kids() {
			marks = append(marks, lower.Mark{Name: lower.Simple(attribute.Kid(0).Text()), Args: r.Under(attribute, "parameters"), Span: attribute.Span})
		}
	}
	parent, start := n.Parent(), n.Parent().Start
	if previous != nil {
		start = previous.End
	}
	gap := parent.Text()[start-parent.Start : n.Start-parent.Start]
	open := strings.LastIndex(gap, "/**")
	if open < 0 {
		return marks
	}
	doc := gap[open:]
	for _, tag := range docTag.FindAllStringSubmatchIndex(doc, -1) {
		at := tree.Span{Line: n.Line - int32(strings.Count(doc[tag[0]:], "\n")), Start: start + int32(open+tag[0]), End: start + int32(open+tag[1])}
		name, text := doc[tag[2]:tag[3]], doc[tag[4]:tag[5]]
		if name == "testWith" {
			marks = append(marks, r.docRows(doc[tag[4]:], at)...)
		} else {
			marks = append(marks, lower.Mark{Name: strings.ToUpper(name[:1]) + name[1:], Args: []*tree.Node{tree.String(text)}, Span: at})
		}
	}
	return marks
}

// docRows reads the lines of JSON after @testWith, which are PHP too.
func (r *reader) docRows(text string, at tree.Span) lower.Marks {
	var rows lower.Marks
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, " \t\n*/"); !strings.HasPrefix(line, "[") {
			break
		}
		if source, err := lower.Fragment(syntax.PHP, "<?php ", line, ";", at); err == nil {
			rows = append(rows, lower.Mark{Name: "TestWith", Args: []*tree.Node{r.At(source.Root, "1")}, Span: at})
		}
	}
	return rows
}

func (r *reader) class(n *lower.Node) *tree.Node {
	name := n.Get("name").Text()
	var body []*tree.Node
	for _, base := range n.Get("base_clause").Kids() {
		body = append(body, tree.Include(r.Lower(base)))
	}
	siblings := n.Parent().Kids()
	var previous *lower.Node
	if at := slices.Index(siblings, n); at > 0 {
		previous = siblings[at-1]
	}
	body, previous = append(body, requirements(r.marks(n, previous))...), nil
	for _, member := range n.Get("body").Kids() {
		body, previous = lower.Append(body, r.member(member, previous)), member
	}
	if n.Is("trait_declaration") || n.Get("abstract_modifier") != nil || n.Get("base_clause") == nil && slices.ContainsFunc(body, isTest) {
		return tree.Template(name, body...)
	}
	if !r.usualName {
		body = append(body, lower.SkipIf(tree.Name("the runner picks files by name"), n.Get("name").Span))
	}
	return tree.Class(name, body...)
}

func isTest(n *tree.Node) bool { return n.Is(tree.KindTest) || n.Is(tree.KindEach) }

func (r *reader) member(n, previous *lower.Node) *tree.Node {
	var parts []*tree.Node
	switch n.Kind() {
	case "method_declaration":
		if n.Get("body") != nil {
			return r.method(n, r.marks(n, previous))
		}
	case "use_declaration":
		for _, trait := range n.All("name", "qualified_name") {
			parts = append(parts, tree.Include(r.Lower(trait)))
		}
	case "property_declaration":
		for _, element := range n.All("property_element") {
			if value := r.At(element, "default_value"); value != nil {
				parts = append(parts, tree.Bind(tree.Name(field+strings.TrimPrefix(element.Kid(0).Text(), "$")), value))
			}
		}
	default:
		return r.Lower(n)
	}
	return lower.Several(parts...)
}

func requirements(marks lower.Marks) []*tree.Node {
	var skips []*tree.Node
	for _, mark := range marks {
		if mark.Name == "Group" {
			skips = append(skips, tree.Tag(lower.Last(mark.Args)).At(mark.Span))
		}
		if kind, required := strings.CutPrefix(mark.Name, "Requires"); required {
			// A tag and an attribute name the same need in different words.
			need := strings.Fields(strings.ToLower(kind + " " + lower.Join(mark.Args...).Text))
			what := strings.NewReplacer("phpextension", "extension", "operatingsystemfamily", "osfamily", "operatingsystem", "os", ">=", "").Replace(strings.Join(need, ""))
			skips = append(skips, lower.SkipIf(tree.Op("lacks", tree.String(what)), mark.Span))
		}
	}
	return skips
}

func (r *reader) method(n *lower.Node, marks lower.Marks) *tree.Node {
	function := r.function(n).At(n.Span)
	name, body := function.Text, function.Kid(1).Kids
	switch visibility := n.Get("visibility_modifier").Text(); {
	case name == "setUp", name == "setUpBeforeClass", marks.Find("Before") != nil:
		return tree.Before(body...)
	case name == "tearDown", name == "assertPostConditions", marks.Find("After") != nil:
		return tree.After(body...)
	case visibility != "" && visibility != "public", !strings.HasPrefix(name, "test") && marks.Find("Test") == nil:
		return function
	}
	if expected := marks.Find("ExpectedException"); expected != nil && len(expected.Args) > 0 {
		var message *tree.Node
		if text := marks.Find("ExpectedExceptionMessage"); text != nil {
			message = lower.Last(text.Args)
		}
		body = []*tree.Node{lower.Raises(body, tree.Name(lower.Simple(expected.Args[0].Text)), message).At(expected.Span)}
	}
	test := tree.Test(tree.String(name), append(requirements(marks), body...)...).At(n.Span)
	var runs, rows []*tree.Node
	for _, mark := range marks {
		switch last := lower.Last(mark.Args); {
		case last == nil:
		case mark.Name == "TestWith":
			rows = append(rows, mark.Args[0])
		case mark.Name == "DataProviderExternal":
			runs = append(runs, tree.Call(tree.Member(mark.Args[0], last.Text)))
		case mark.Name == "DataProvider":
			runs = append(runs, tree.Call(tree.Name(strings.TrimSuffix(last.Text, "()"))))
		}
	}
	if len(rows) > 0 {
		runs = append(runs, tree.List(rows...))
	}
	row := tree.Name("·row")
	for i, provider := range runs {
		runs[i] = tree.Each(row, tree.Op("values", provider), tree.Bind(function.Kid(0), tree.Op("positional", row)), test).At(n.Span)
	}
	if len(runs) == 0 {
		return test
	}
	return lower.Several(runs...)
}
