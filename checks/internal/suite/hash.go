package suite

import "hash/maphash"

// The seed differs from run to run, so a change cannot be built to collide.
var seed = maphash.MakeSeed()

// HashText hashes a string. Hashes hold within one process only.
func HashText(text string) uint64 { return maphash.String(seed, text) }

// Mix combines two hashes; their order matters.
func Mix(first, second uint64) uint64 {
	mixed := (first<<23 | first>>41) + 0x9e3779b97f4a7c15 ^ second*0xbf58476d1ce4e5b9
	mixed = (mixed ^ mixed>>31) * 0x94d049bb133111eb
	return mixed ^ mixed>>29
}
