package render

import "github.com/gauntlet-gate/gauntlet/gate/ledger"

// The chart's measures, in SVG units.
const (
	chartRounds  = 20
	chartStep    = 40
	chartFloor   = 92
	chartTallest = 72
	// chartStub keeps a round with no finding in sight.
	chartStub = 3
)

// chart has a column for each of the latest rounds, as tall as its open findings.
type chart struct {
	Width   int
	Columns []column
}

type column struct {
	ledger.Round
	X, Y, Height int
}

func newChart(rounds []ledger.Round) chart {
	rounds = rounds[max(len(rounds)-chartRounds, 0):]
	most := 1
	for _, round := range rounds {
		most = max(most, round.Open)
	}
	drawn := chart{Width: len(rounds) * chartStep}
	for i, round := range rounds {
		height := max(round.Open*chartTallest/most, chartStub)
		drawn.Columns = append(drawn.Columns, column{Round: round, X: i*chartStep + chartStep/2, Y: chartFloor - height, Height: height})
	}
	return drawn
}
