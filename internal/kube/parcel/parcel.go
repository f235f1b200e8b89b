// Package parcel carries a shard's files through ConfigMaps, which can be read from any cluster, whatever its storage.
package parcel

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

const (
	// Label holds the run's id. It is not the run's own label, because the results outlast the clean-up.
	Label      = "snosim/results"
	shardLabel = "snosim/shard"
	// partsAnnotation holds the number of ConfigMaps in the parcel.
	partsAnnotation = "snosim/parts"
	dataKey         = "zip"
	// partBytes is half of what a ConfigMap holds.
	partBytes = 512 << 10
)

// Box is where the shards of one run leave their files.
type Box struct {
	ConfigMaps corev1client.ConfigMapInterface
	RunID      string
}

// Parcel is one shard's files.
type Parcel struct {
	Shard int
	fs.FS
}

func (b Box) labels(shard int) labels.Set {
	return labels.Set{Label: b.RunID, shardLabel: strconv.Itoa(shard)}
}

func (b Box) name(shard, part int) string { return fmt.Sprintf("%s-shard-%d-%d", b.RunID, shard, part) }

// Check fails if a parcel would be refused. It changes nothing.
func (b Box) Check(ctx context.Context) error {
	trial := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: b.RunID + "-"}}
	_, err := b.ConfigMaps.Create(ctx, trial, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err
}

// Clear removes a shard's parcel.
func (b Box) Clear(ctx context.Context, shard int) error {
	return b.ConfigMaps.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: b.labels(shard).String()})
}

// Put leaves a shard's files, by name. They go when the ConfigMap that has the run's name does, as a Job's has.
func (b Box) Put(ctx context.Context, shard int, files map[string][]byte) error {
	archive, err := zipOf(files)
	if err != nil {
		return err
	}
	parts := slices.Collect(slices.Chunk(archive, partBytes))
	meta := metav1.ObjectMeta{Labels: b.labels(shard), Annotations: map[string]string{partsAnnotation: strconv.Itoa(len(parts))}}
	owner, err := b.ConfigMaps.Get(ctx, b.RunID, metav1.GetOptions{})
	if err == nil {
		meta.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID}}
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	for i, part := range parts {
		meta.Name = b.name(shard, i)
		configMap := &corev1.ConfigMap{ObjectMeta: meta, BinaryData: map[string][]byte{dataKey: part}}
		if _, err := b.ConfigMaps.Create(ctx, configMap, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

func zipOf(files map[string][]byte) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range files {
		file, err := writer.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// Fetch returns the parcels that are there.
func (b Box) Fetch(ctx context.Context) (parcels []Parcel, err error) {
	list, err := b.ConfigMaps.List(ctx, metav1.ListOptions{LabelSelector: Label + "=" + b.RunID})
	if err != nil {
		return nil, err
	}
	byShard := map[int]map[string][]byte{}
	parts := map[int]int{}
	for _, item := range list.Items {
		shard, shardErr := strconv.Atoi(item.Labels[shardLabel])
		count, countErr := strconv.Atoi(item.Annotations[partsAnnotation])
		if shardErr != nil || countErr != nil {
			return nil, fmt.Errorf("the ConfigMap %s has the label %s, and is no shard's", item.Name, Label)
		}
		if byShard[shard] == nil {
			byShard[shard] = map[string][]byte{}
		}
		byShard[shard][item.Name], parts[shard] = item.BinaryData[dataKey], count
	}
	for _, shard := range slices.Sorted(maps.Keys(byShard)) {
		files, err := b.unpack(shard, parts[shard], byShard[shard])
		if err != nil {
			return nil, fmt.Errorf("the results of shard %d are not whole: %w", shard, err)
		}
		parcels = append(parcels, Parcel{shard, files})
	}
	return parcels, nil
}

func (b Box) unpack(shard, count int, parts map[string][]byte) (fs.FS, error) {
	var archive []byte
	for i := range count {
		part, found := parts[b.name(shard, i)]
		if !found {
			return nil, fmt.Errorf("the ConfigMap %s is missing", b.name(shard, i))
		}
		archive = append(archive, part...)
	}
	return zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
}
