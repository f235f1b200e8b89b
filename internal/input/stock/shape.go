package stock

// Shape is how one SNO differs from the stock one when it has been installed. Nil is the stock one.
type Shape struct {
	// Version is OpenShift's.
	Version string
}
