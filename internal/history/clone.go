package history

// Clone returns a record as it would be read back from a file, so that it shares nothing with the first.
func Clone(r Record) (Record, error) {
	line, err := encode(r)
	if err != nil {
		return nil, err
	}
	return Decode(line)
}
