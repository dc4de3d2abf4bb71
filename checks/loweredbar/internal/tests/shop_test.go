package tests

import "github.com/gauntlet-gate/gauntlet/gate/git/gittest"

const (
	cartTest   = "shop/cart_test.go"
	cartSource = "shop/cart.go"
	helpers    = "shop/helpers_test.go"
	golden     = "shop/testdata/receipt.golden"
)

// shop is the project that every edit starts from.
var shop = gittest.Files{
	"go.mod":         "module example.com/shop\n\nrequire example.com/money v1.2.0\n",
	golden:           "tea 250\ntotal 250\n",
	"shop/banner.go": "package shop\n\nfunc Banner() string { return \"Welcome\" }\n",
	"shop/rates.go":  "package shop\n\nfunc rate() float64 { return 0.2 }\n",
	cartSource: `package shop

var ErrEmpty = errors.New("the cart is empty")

type Cart struct{ Items []string; Cents int }

func New() *Cart { return &Cart{} }

func (c *Cart) Add(name string, cents int) { c.Items, c.Cents = append(c.Items, name), c.Cents+cents }

func (c *Cart) Clear() { c.Items, c.Cents = nil, 0 }

func (c *Cart) Pay() error {
	if len(c.Items) == 0 {
		return ErrEmpty
	}
	return nil
}

func Tax(net float64) float64 { return net * rate() }

func Label(cents int) string {
	if cents < 0 {
		return "refund"
	}
	whole := cents / 100
	return fmt.Sprintf("$%d", whole)
}
`,
	helpers: `package shop

import ("math"; "testing")

const slack = 0.001

func near(t *testing.T, got, want float64) {
	if math.Abs(got-want) > slack {
		t.Errorf("got %v", got)
	}
}

func needsNetwork(t *testing.T) { t.Skip("offline") }
`,
	cartTest: `package shop

import ("errors"; "os"; "reflect"; "runtime"; "strings"; "testing"; "github.com/stretchr/testify/assert")

func TestAdd(t *testing.T) {
	c := New()
	assert.Equal(t, 0, c.Cents)
	c.Add("tea", 250)
	assert.Equal(t, 250, c.Cents)
	assert.Equal(t, []string{"tea"}, c.Items)
	c.Clear()
	assert.Equal(t, 0, c.Cents) // again
}

func TestPay(t *testing.T) {
	err := New().Pay()
	if !errors.Is(err, ErrEmpty) {
		t.Fatal(err)
	}
}

func TestTax(t *testing.T) {
	near(t, Tax(10), 2)
}

func TestLabel(t *testing.T) {
	rows := []struct{ name string; in int; want string }{
		{"whole", 300, "$3"},
		{"rounds down", 199, "$1"},
		{"negative", -5, "refund"},
	}
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			got := Label(row.in)
			if got != row.want {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestSuite(t *testing.T) {
	suite.Run(t, new(CartSuite))
}

func TestLeaks(t *testing.T) {
	leaks.Verify(t, New())
	assert.NotEmpty(t, Banner())
}

func TestSave(t *testing.T) {
	if runtime.GOOS == "plan9" {
		t.Skip()
	}
	dir, err := os.MkdirTemp("", "cart")
	assert.NoError(t, err)
	assert.NoError(t, New().Save(dir))
	assert.Contains(t, Read(dir), "total: 0 cents")
	assert.Less(t, Size(dir), 100)
}
`,
}
