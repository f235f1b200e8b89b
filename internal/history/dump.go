package history

import "path/filepath"

// DumpFolder is where, in a run's folder, clusters' objects are saved.
const DumpFolder = "objects"

// DumpPath returns the file of a cluster's objects in a run's folder.
func DumpPath(dir, cluster string) string { return filepath.Join(dir, DumpFolder, cluster+".yaml") }

// DumpHeading is that file's first line, by which it is told from a user's.
func DumpHeading(cluster string) string {
	return "# The objects of " + cluster + " at the end of a run, saved by snosim run --dump.\n"
}
