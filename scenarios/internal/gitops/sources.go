package gitops

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

const sourceFolder = "source-crs"

// Source is a folder of source-crs that the user named.
type Source struct {
	Dir string
	// Address is what the folder was fetched from, if it was.
	Address string
}

// origin is a folder in which source-crs are sought.
type origin struct {
	dir  string
	from provenance
}

type provenance int

const (
	beside provenance = iota // the kustomization, as the real generators seek
	named                    // by the user, for the image
	upward                   // in the repository, as a guess at the image
)

// origins returns the folders of source-crs for a kustomization's folder, in the order in which they are tried.
func (j *job) origins(dir string) []origin {
	origins := []origin{{filepath.Join(dir, sourceFolder), beside}}
	if strings.HasPrefix(dir, manifest.BuiltinFolder) { // the shipped profiles share theirs
		return []origin{{filepath.Join(manifest.BuiltinFolder, sourceFolder), beside}}
	}
	for _, source := range j.SourceCRs {
		origins = append(origins, origin{source.Dir, named}, origin{filepath.Join(source.Dir, sourceFolder), named})
	}
	above, _ := j.Files.Above(dir)
	for _, folder := range above[1:] {
		origins = append(origins, origin{filepath.Join(folder, sourceFolder), upward})
	}
	return slices.DeleteFunc(origins, func(o origin) bool { return !j.Files.IsDir(o.dir) })
}

// findSource returns the path of a source-cr. With image, the real generator falls back on its image, as PolicyGenTemplate does.
func (j *job) findSource(at yamlfile.Position, dir, name string, image bool) (string, error) {
	origins := j.origins(dir)
	for _, o := range origins {
		if path := filepath.Join(o.dir, name); j.Files.Stat(path) != nil {
			j.sayOrigin(at, o)
			return path, nil
		}
	}
	for _, o := range origins {
		if path := j.layoutOf(o.dir).moved(name); path != "" && (image || o.from != beside) {
			j.sayOrigin(at, o)
			j.assume(at, "Source-crs at their paths of 4.19 were found by base name in %s, as links in the generator's image find them from 4.20 on.", o.dir)
			return path, nil
		}
	}
	j.missing = append(j.missing, missingSource{at, dir, name})
	return "", errToldOnce
}

func (j *job) sayOrigin(at yamlfile.Position, o origin) {
	switch {
	case strings.HasPrefix(o.dir, manifest.BuiltinFolder):
	case o.from == beside:
		j.assume(at, "Source-crs were read from %s, beside the kustomization.", o.dir)
	case o.from == named:
		j.assume(at, "Source-crs were read from %s, which is taken to be what the hub builds with.", o.dir)
	case j.SourceCRs == nil:
		j.assume(at, "Source-crs were read from %s, further up in the repository. A real build does not look there: it is taken to have the same files, from the generator's image or copied in.", o.dir)
	default:
		j.warn(at, fmt.Sprintf("Some source-crs are only in %s, further up in the repository, where a real build does not look.", o.dir), "Copy them into source-crs beside the kustomization.")
	}
}

// findFile returns the path of a file that a kustomization or a PolicyGenerator names. Teams copy source-crs in before such a build.
func (j *job) findFile(at yamlfile.Position, dir, name string) (string, error) {
	if inside, isSource := strings.CutPrefix(filepath.Clean(name), sourceFolder+"/"); isSource {
		return j.findSource(at, dir, inside, false)
	}
	path := manifest.PathFrom(dir, name)
	if j.Files.Stat(path) != nil {
		return path, nil
	}
	if other := j.nearNamed(at, name); other != "" {
		return other, nil
	}
	return "", j.absent(at, path)
}

// nearNamed returns the path of something in the named source-crs or, as in the image, beside them; or "".
func (j *job) nearNamed(at yamlfile.Position, name string) string {
	for _, source := range j.SourceCRs {
		for _, folder := range []string{source.Dir, filepath.Dir(source.Dir)} {
			if path := filepath.Join(folder, name); filepath.IsLocal(name) && j.Files.Stat(path) != nil {
				j.sayOrigin(at, origin{source.Dir, named})
				return path
			}
		}
	}
	return ""
}

// inImage returns the path of something that only the generator's image has, or "".
func (j *job) inImage(at yamlfile.Position, dir, name string) string {
	if path := j.nearNamed(at, name); path != "" {
		return path
	}
	for _, o := range j.origins(dir) {
		if path := filepath.Join(o.dir, name); o.from != beside && j.Files.Stat(path) != nil {
			j.sayOrigin(at, o)
			return path
		}
	}
	return ""
}

// showAddresses puts what the user gave in place of the folders to which that was fetched.
func (r Renderer) showAddresses(all []manifest.Manifest, problems yamlfile.Problems) {
	var pairs []string
	for _, source := range r.SourceCRs {
		if source.Address != "" {
			pairs = append(pairs, source.Dir, source.Address, filepath.Dir(source.Dir), source.Address+"/..")
		}
	}
	show := strings.NewReplacer(pairs...).Replace
	for i, p := range problems {
		problems[i].File, problems[i].Cause, problems[i].Hint = show(p.File), show(p.Cause), show(p.Hint)
	}
	for i := range all {
		m := &all[i]
		m.At.File = show(m.At.File)
		for n, note := range m.Notes {
			m.Notes[n].Message, m.Notes[n].At.File = show(note.Message), show(note.At.File)
		}
	}
}
