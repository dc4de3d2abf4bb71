package subject

import (
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// In each class total calls rate, and label stands apart. The digits mark the
// places that a case edits: 11 the constructor, 22 rate, 33 label, 44 a constant
// that rate reads, and 55 a method that the language calls.
var carts = map[string]string{
	"cart.py": `class Cart:
    FEE = 44

    def __init__(self):
        self.sum = 11

    def total(self):
        return self.sum * self.rate()

    @staticmethod
    def rate():
        return 22 + Cart.FEE

    @property
    def label(self):
        return 33

    def __len__(self):
        return 55
`,
	"cart.ts": `export class Cart<T> {
  static FEE = 44
  private sum: number
  constructor() {
    this.sum = 11
  }
  public total(): number {
    return this.sum * this.rate()
  }
  private rate<U>(): number { return 22 + Cart.FEE }
  get label() {
    return 33
  }
  toJSON() { return 55 }
}
`,
	"Cart.java": `package shop;

public class Cart {
    private static final int FEE = 44;
    private int sum = 11;

    public int total() {
        return sum * rate();
    }

    private int rate() {
        return 22 + FEE;
    }

    public List<String> label() {
        return of(33);
    }

    @Override
    public int size() {
        return 55;
    }
}
`,
	"Cart.kt": `class Cart(var sum: Int = 11) {
    fun total() = sum * rate()

    private fun rate(): Int {
        return 22 + FEE
    }

    fun label(): Int = 33

    override fun size() = 55

    companion object {
        const val FEE = 44
    }
}
`,
	"Cart.cs": `namespace Shop
{
    public class Cart
    {
        private const int FEE = 44;

        public Cart()
        {
            sum = 11;
        }

        public int total() => sum * rate();

        private int rate()
        {
            return 22 + FEE;
        }

        public int label() => 33;

        [OnSerializing]
        void Before() { sum = 55; }
    }
}
`,
	"cart.rb": `module Shop
  class Cart
    FEE = 44

    def initialize
      @sum = 11
    end

    def total
      @sum * rate
    end

    def label?
      33
    end

    def to_s
      55
    end

    private

    def rate
      22 + FEE
    end
  end
end
`,
	"Cart.php": `<?php
final class Cart
{
    const FEE = 44;

    public function __construct()
    {
        $this->sum = 11;
    }

    public function total(): int
    {
        return $this->sum * $this->rate();
    }

    private function rate(): int
    {
        return 22 + self::FEE;
    }

    public function label(): int { return 33; }

    public function __toString(): string { return '55'; }
}
`,
	"cart.rs": `const FEE: u32 = 44;

pub struct Cart { sum: u32 }

impl Cart {
    pub fn new() -> Self {
        Self { sum: 11 }
    }

    pub fn total(&self) -> u32 {
        self.sum * self.rate()
    }

    pub(crate) fn rate(&self) -> u32 { 22 + FEE }

    pub fn label(&self) -> u32 { 33 }
}

impl Deref for Cart {
    fn deref(&self) -> &u32 { &55 }
}
`,
	"cart.go": `package shop

const FEE = 44

type Cart struct{ sum [11]int }

func (c *Cart) total() int { return len(c.sum) * c.rate() }

func (c *Cart) rate() int { return 22 + FEE }

func (c *Cart) label() int { return 33 }

func (c *Cart) String() string { return "55" }
`,
}

func TestAChangeReachesOnlyTheMethodsThatMayRunIt(t *testing.T) {
	reachesTotal := map[string]bool{"11": true, "22": true, "33": false, "44": true, "55": true}
	for name, before := range carts {
		repo := gittest.New(t)
		for mark, want := range reachesTotal {
			after := strings.Replace(before, mark, "99", 1)
			repo.Commit(gittest.Files{name: after, "tests/uses.js": "total label"})
			entry := git.Entry{Path: name, Kind: git.Regular}
			change := NewChange(repo.Compare("HEAD", "HEAD").After, []File{{File: git.File{Old: entry, New: entry}, Before: []byte(before), After: []byte(after)}})
			got, err := change.MayAffect(t.Context(), &Uses{Names: map[string]bool{"Cart": true, "total": true}})
			if got != want || err != nil {
				t.Errorf("%s, edited at %s: MayAffect = %v, %v", name, mark, got, err)
			}
		}
	}
}

func TestAMethodThatNothingNamesMayBeAHookOfItsSupertype(t *testing.T) {
	for heading, want := range map[string]bool{"class Cart(View):": true, "class Cart:": false} {
		before := heading + "\n    def total(self):\n        return 1\n"
		after := before + "\n    def get_queryset(self):\n        return []\n"
		repo := gittest.New(t)
		repo.Commit(gittest.Files{"cart.py": after})
		entry := git.Entry{Path: "cart.py", Kind: git.Regular}
		change := NewChange(repo.Compare("HEAD", "HEAD").After, []File{{File: git.File{Old: entry, New: entry}, Before: []byte(before), After: []byte(after)}})
		if got, err := change.MayAffect(t.Context(), &Uses{Names: map[string]bool{"Cart": true, "total": true}}); got != want || err != nil {
			t.Errorf("%s MayAffect = %v, %v", heading, got, err)
		}
	}
}
