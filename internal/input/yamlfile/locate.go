package yamlfile

import "slices"

// Locate returns where the last of a path's steps that exists was written. Each is a key or a list's index.
func (n *Node) Locate(path ...any) Position {
	at := n.Position
	for _, step := range path {
		field := slices.IndexFunc(n.Fields, func(f Field) bool { return step == f.Key })
		index, isIndex := step.(int)
		switch {
		case field >= 0:
			at, n = n.Fields[field].At, n.Fields[field].Value
		case isIndex && index < len(n.Items):
			at, n = n.Items[index].Position, n.Items[index]
		default:
			return at
		}
	}
	return at
}
