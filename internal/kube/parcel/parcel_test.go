package parcel

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/snosim/snosim/internal/testkit"
)

func TestFilesComeBackWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	configMaps := fake.NewClientset(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "run", UID: "of-the-job"}}).CoreV1().ConfigMaps("n")
	box := Box{configMaps, "run"}
	contents := [][]byte{[]byte("small"), make([]byte, 5*partBytes/2)}
	_, _ = rand.Read(contents[1]) // it never fails
	for shard, content := range contents {
		testkit.Check(t, box.Put(ctx, shard, map[string][]byte{"file": content}))
	}
	testkit.Check(t, Box{configMaps, "other"}.Put(ctx, 0, nil))

	parcels, err := box.Fetch(ctx)
	if err != nil || len(parcels) != len(contents) {
		t.Fatal(parcels, err)
	}
	for _, p := range parcels {
		content, err := fs.ReadFile(p, "file")
		if err != nil || !bytes.Equal(content, contents[p.Shard]) {
			t.Errorf("shard %d: %d bytes, %v", p.Shard, len(content), err)
		}
	}
	last, err := configMaps.Get(ctx, "run-shard-1-2", metav1.GetOptions{})
	testkit.Check(t, err)
	if len(last.OwnerReferences) != 1 || last.OwnerReferences[0].UID != "of-the-job" {
		t.Errorf("owned by %v", last.OwnerReferences)
	}

	testkit.Check(t, configMaps.Delete(ctx, last.Name, metav1.DeleteOptions{}))
	_, err = box.Fetch(ctx)
	testkit.Contains(t, fmt.Sprint(err), "shard 1 are not whole", "run-shard-1-2 is missing")
}
