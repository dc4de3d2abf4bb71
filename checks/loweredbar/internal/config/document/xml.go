package document

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
)

// parseXML makes fields of attributes and of child elements alike. An element
// that has a name of its own, such as a Maven plugin, nests under that name.
func parseXML(content []byte) (*Node, error) {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	root := &Node{Kind: Map, Line: 1}
	open := []*Node{root}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			expandProperties(root, root.Get("project", "properties"))
			return root, nil
		} else if err != nil {
			return nil, err
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return nil, errTooDeep
			}
			line, _ := decoder.InputPos()
			element := &Node{Kind: Map, Key: token.Name.Local, Line: line, Packed: true}
			for _, attribute := range token.Attr {
				element.Children = append(element.Children,
					&Node{Key: attribute.Name.Local, Text: attribute.Value, Line: line, Packed: true})
			}
			current.Children = append(current.Children, element)
			open = append(open, element)
		case xml.CharData:
			current.Text += strings.TrimSpace(string(token))
		case xml.EndElement:
			closeElement(current)
			open = open[:len(open)-1]
		}
	}
}

func closeElement(element *Node) {
	if element.Text != "" || len(element.Children) == 0 {
		element.Kind, element.Children = Scalar, nil
		return
	}
	name := element.Get("artifactId").Value()
	if element.Key == "module" || element.Key == "property" {
		name = cmp.Or(element.Get("name").Value(), name)
	}
	if name != "" && element.Key != "project" {
		element.Children = []*Node{element.named(name)}
	}
}

var propertyReference = regexp.MustCompile(`^\$\{([^}]+)\}$`)

func expandProperties(node, properties *Node) {
	if match := propertyReference.FindStringSubmatch(node.Text); match != nil {
		if value := properties.Get(match[1]); value != nil {
			node.Text, node.Line = value.Text, value.Line
		}
	}
	for _, child := range node.Children {
		expandProperties(child, properties)
	}
}
