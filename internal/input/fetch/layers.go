package fetch

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// Where ztp-site-generate keeps its files.
const (
	homeCRs       = "home/ztp/" + sourceCRs
	homeManifests = "home/ztp/" + extraManifest
	pluginCRs     = "kustomize/plugin/ran.openshift.io/v1/policygentemplate/" + sourceCRs
)

// A layer deletes a name of the layers below with a whiteout, and all in a folder with the opaque one.
const (
	whiteout       = ".wh."
	opaqueWhiteout = ".wh..wh..opq"
)

// stack lays an image's layers one on another. mutate.Extract would do that too, but it gives
// a hard link the content of whatever later took its target's name.
type stack struct {
	*tree
	// read is the bytes of the layers so far, and kept those that are held in memory.
	read, kept int64
	layerOf    map[*entry]v1.Layer
}

// unpack returns source-crs and extra-manifest, with their contents.
func unpack(layers []v1.Layer, l limits) ([]placed, error) {
	s := &stack{tree: &tree{root: newFolder(), limits: l, wholeSystem: true}, layerOf: map[*entry]v1.Layer{}}
	for _, layer := range layers {
		if err := s.lay(layer); err != nil {
			return nil, err
		}
	}
	crs := s.firstFolder(homeCRs, pluginCRs)
	if crs == "" {
		return nil, fmt.Errorf("the image has no source-crs, in /%s or in /%s: name a ztp-site-generate image", homeCRs, pluginCRs)
	}
	chosen := &selection{tree: s.tree}
	if err := chosen.add(crs, sourceCRs); err != nil {
		return nil, err
	}
	if manifests := s.firstFolder(homeManifests, path.Join(crs, extraManifest)); manifests != "" {
		if err := chosen.add(manifests, extraManifest); err != nil {
			return nil, err
		}
	}
	return chosen.files, s.load(layers, chosen.unloaded())
}

// firstFolder returns the first of the names that leads to a folder with something in it, or "".
func (s *stack) firstFolder(names ...string) string {
	for _, name := range names {
		if e, _ := s.follow(name); e != nil && len(e.children) > 0 {
			return name
		}
	}
	return ""
}

// item is one header of a layer.
type item struct {
	name []string
	// entry is nil for a hard link, which has the name of its twin, and for a device or a pipe, which is left out.
	entry *entry
	twin  []string
}

// lay reads a layer. Its whiteouts go first, wherever they stand, as they are meant for the layers below.
func (s *stack) lay(layer v1.Layer) error {
	var items []item
	err := s.scan(layer, func(blob string, header *tar.Header, content io.Reader) error {
		it, err := s.itemOf(blob, header, content)
		if err != nil || len(it.name) == 0 {
			return err
		}
		if strings.HasPrefix(it.name[len(it.name)-1], whiteout) {
			s.erase(it.name)
			return nil
		}
		items = append(items, it)
		if len(items) > s.limits.archiveFiles {
			return tooMany("it", s.limits.archiveFiles)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, it := range items {
		twin := s.at(it.twin)
		switch {
		case it.entry != nil:
			s.layerOf[it.entry] = layer
		case twin != nil && !twin.isFolder():
			it.entry = twin
		default:
			continue
		}
		if err := s.put(it.name, it.entry); err != nil {
			return err
		}
	}
	return nil
}

func (s *stack) itemOf(blob string, header *tar.Header, content io.Reader) (it item, err error) {
	it.name, err = split(header.Name)
	if err != nil {
		return it, err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		it.entry = newFolder()
	case tar.TypeSymlink:
		it.entry = &entry{target: header.Linkname}
	case tar.TypeLink:
		it.twin, err = split(header.Linkname)
	case tar.TypeReg:
		it.entry = &entry{blob: blob, size: min(header.Size, s.limits.bytes+1)}
		// What is likely to be needed is kept now, which spares a second download.
		likely := slices.Contains(it.name, sourceCRs) || slices.Contains(it.name, extraManifest)
		if likely && header.Size <= s.limits.bytes-s.kept {
			s.kept += header.Size
			it.entry.content, err = io.ReadAll(content)
		}
	}
	return it, err
}

func (s *stack) erase(name []string) {
	last := len(name) - 1
	folder := s.at(name[:last])
	switch {
	case folder == nil:
	case name[last] == opaqueWhiteout:
		clear(folder.children)
	default:
		delete(folder.children, strings.TrimPrefix(name[last], whiteout))
	}
}

// load reads once more the layers that hold files which links have brought in from elsewhere.
func (s *stack) load(layers []v1.Layer, files []*entry) error {
	s.read = 0
	for _, layer := range layers {
		wanted := map[string]*entry{}
		for _, f := range files {
			if s.layerOf[f] == layer {
				wanted[f.blob] = f
			}
		}
		if len(wanted) == 0 {
			continue
		}
		err := s.scan(layer, func(blob string, _ *tar.Header, content io.Reader) (err error) {
			if f := wanted[blob]; f != nil {
				f.content, err = io.ReadAll(io.LimitReader(content, f.size))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scan visits a layer's headers. It reads to the very end, where the layer's digest is verified.
func (s *stack) scan(layer v1.Layer, visit func(blob string, header *tar.Header, content io.Reader) error) error {
	stream, err := layer.Uncompressed()
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	limited := &io.LimitedReader{R: stream, N: s.limits.archiveBytes - s.read + 1}
	archive := tar.NewReader(limited)
	for position := 0; err == nil; position++ {
		var header *tar.Header
		header, err = archive.Next()
		if err == nil {
			err = visit(fmt.Sprint(position), header, archive)
		}
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, limited)
	}
	s.read = s.limits.archiveBytes + 1 - limited.N
	if s.read > s.limits.archiveBytes {
		return tooLarge("the image", s.limits.archiveBytes)
	}
	if err != nil {
		return fmt.Errorf("a layer of the image cannot be unpacked: %w", err)
	}
	return nil
}
