package kube

import (
	"strings"
	"sync"
	"testing"
)

func TestAPartRemembersItsFirstFewKeys(t *testing.T) {
	part, built := OfText([]byte("{}")), 0
	for range 2 {
		for key := range mostKeys + 1 {
			if got := MemoFor(part, key, func() int { built++; return -key }); got != -key {
				t.Errorf("got %d for %d", got, key)
			}
		}
	}
	if built != mostKeys+2 || Memo(part, func() int { return 7 }) != 7 {
		t.Errorf("it built %d times", built)
	}
}

func TestThoseWhoBuildAtOnceGetOneValue(t *testing.T) {
	part, got := OfText([]byte("{}")), [2]*int{}
	var building, done sync.WaitGroup
	building.Add(len(got))
	for i := range got {
		done.Go(func() {
			got[i] = Memo(part, func() *int {
				building.Done()
				building.Wait()
				return new(i)
			})
		})
	}
	done.Wait()
	if got[0] != got[1] {
		t.Error("each got its own")
	}
}

func TestMetadataTipsAnObjectOverItsLimit(t *testing.T) {
	o := &Object{Spec: OfTree(strings.Repeat("a", 1<<20))}
	o.Annotations = map[string]string{"a": strings.Repeat("a", 250<<10)}
	if size := o.Size(); o.Exceeds(size) || !o.Exceeds(size-1) {
		t.Errorf("the limit is not at %d", size)
	}
}
