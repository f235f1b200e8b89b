package yamlfile

// MustDecode decodes a file that is embedded in the program, and returns its document.
// It panics on a fault: the data is the project's own, and a test loads it.
func MustDecode(file string, content []byte, into any) *Node {
	documents, err := Parse(file, content)
	if err != nil {
		panic(err)
	}
	var problems Problems
	Decode(documents[0], into, &problems)
	if problems != nil {
		panic(problems)
	}
	return documents[0]
}
