package freeze

import (
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func TestCriteriaThatAreMaskedAlikeAreDroppedOneByOne(t *testing.T) {
	mask := strings.NewReplacer("KeyOne", "***", "KeyTwo", "***").Replace
	sealed := Seal([]contract.Frozen{{Criteria: []string{"Uses KeyOne", "Uses KeyTwo"}}}, mask)[0]
	droppedBeside := func(kept ...contract.Criterion) []string {
		promise, current := openCriteria(sealed, kept)
		dropped, added := compareCriteria(promise.Criteria, current)
		if len(added) > 0 {
			t.Errorf("%v is taken for new", added)
		}
		return dropped
	}
	second, both := droppedBeside(contract.Criterion{Text: "Uses KeyOne (verified by test)"}), droppedBeside()
	if len(both) != 2 || both[0] == both[1] || !slices.Equal(second, both[1:]) {
		t.Errorf("dropping the second gives %q, and dropping both %q", second, both)
	}
}
