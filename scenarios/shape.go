package scenarios

// shapeMembers works out what each cluster is when it has been installed.
func (l *loader) shapeMembers() {}

// reviewShapes says what was assumed of that.
func (l *loader) reviewShapes() {}
