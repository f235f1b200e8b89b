package history

// The tests are a package apart, because testkit imports this one.
var (
	Tags   = tags
	Encode = encode
)
