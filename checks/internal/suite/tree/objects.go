package tree

// These are the Own names of members that say how a class's instances behave.
const (
	// Equality is the Func that compares an instance with another value.
	Equality = "__eq__"
	// Fields lists the names of a data class's fields.
	Fields = "·fields"
	// ComparedFields lists those in which two equal instances agree.
	ComparedFields = "·compared fields"
)

// Later runs once the test is over, last declared first.
func Later(body ...*Node) *Node { return Op("later", Func("", nil, body...)) }

// UnlessRaising holds the end of a block, which is not reached if the block must throw.
func UnlessRaising(body ...*Node) *Node { return Op("unlessRaising", Block(body...)) }
