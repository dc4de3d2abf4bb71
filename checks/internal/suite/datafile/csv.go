package datafile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (t *text) csv(separator rune, headed bool) *tree.Node {
	reader := csv.NewReader(bytes.NewReader(t.content))
	first, _, _ := bytes.Cut(t.content, []byte("\n"))
	for _, other := range ";|\t" {
		if !bytes.ContainsRune(first, separator) && bytes.ContainsRune(first, other) {
			separator = other
		}
	}
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	rows := tree.List()
	var heading []string
	for t.admits(0) {
		start := int(reader.InputOffset())
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return rows
		case err != nil:
			return nil
		case headed && heading == nil:
			heading = cells
		default:
			rows.Kids = append(rows.Kids, csvRow(heading, cells).At(t.span(start, int(reader.InputOffset()))))
		}
	}
	return nil
}

func csvRow(heading, cells []string) *tree.Node {
	var parts []*tree.Node
	for i, cell := range cells {
		if heading == nil {
			parts = append(parts, tree.String(cell))
		} else if i < len(heading) {
			parts = append(parts, tree.Field(heading[i], tree.String(cell)))
		}
	}
	if heading == nil {
		return tree.List(parts...)
	}
	return record(parts)
}
