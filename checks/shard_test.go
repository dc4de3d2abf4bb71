package checks

import "testing"

func FuzzParseShard(f *testing.F) {
	for _, seed := range []string{"", "1/1", "2/4", "0/2", "3/2", "1/257", "1/2/3", "-1/-1", "1/99999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shard, err := ParseShard(text)
		if err != nil || text == "" {
			return
		}
		if again, err := ParseShard(shard.String()); err != nil || again != shard {
			t.Errorf("%q gave %v, which reads back as %v, %v", text, shard, again, err)
		}
	})
}
