package kube_test

import (
	"encoding/json"
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

type inner struct {
	Name  string `json:"name"`
	Count int    `json:"count,omitempty"`
}

type untagged struct{ Name string }

type embedding struct {
	inner
	Extra bool `json:"extra"`
}

// motley has a field of each sort that a layout tells apart.
type motley struct {
	Text     string                `json:"text,omitempty"`
	Flag     *bool                 `json:"flag,omitempty"`
	Null     *inner                `json:"null"`
	Zero     inner                 `json:"zero,omitzero"`
	Kept     inner                 `json:"kept,omitempty"` //nolint:modernize // JSON keeps it, and so must the layout
	List     []inner               `json:"list"`
	Names    []string              `json:"names,omitempty"`
	Labels   map[string]string     `json:"labels"`
	Numbered map[int]string        `json:"numbered,omitempty"`
	Time     clock.Time            `json:"time,omitempty"`
	Bytes    []byte                `json:"bytes,omitempty"`
	Share    float64               `json:"share,omitempty"`
	Untagged untagged              `json:"untagged"`
	Embedded embedding             `json:"embedded"`
	Part     *kube.Part            `json:"part,omitempty"`
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

var (
	texts  = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "plain", "<a&b>", "\xff", `"\`}))
	inners = rapid.Custom(func(t *rapid.T) inner { return inner{texts.Draw(t, "name"), rapid.IntRange(-1, 1).Draw(t, "count")} })
)

func drawMotley(t *rapid.T) motley {
	m := motley{
		Text: texts.Draw(t, "text"), Flag: rapid.Ptr(rapid.Bool(), true).Draw(t, "flag"), Null: rapid.Ptr(inners, true).Draw(t, "null"),
		Zero: inners.Draw(t, "zero"), Names: rapid.SliceOfN(texts, 0, 2).Draw(t, "names"), Bytes: rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(t, "bytes"),
		Time: clock.Epoch * clock.Time(rapid.IntRange(0, 1).Draw(t, "time")), Share: rapid.SampledFrom([]float64{0, 1, 0.5}).Draw(t, "share"),
		Embedded: embedding{inner: inners.Draw(t, "embedded")},
	}
	if rapid.Bool().Draw(t, "filled") {
		m.List, m.Labels = rapid.SliceOfN(inners, 0, 2).Draw(t, "list"), rapid.MapOfN(rapid.String(), texts, 0, 2).Draw(t, "labels")
		m.Numbered, m.Part = map[int]string{1: "one"}, kube.Of(inners.Draw(t, "part"))
		m.Selector = &metav1.LabelSelector{MatchLabels: m.Labels}
	}
	return m
}

func TestAValuesTreeIsThatOfItsJSON(t *testing.T) {
	testkit.Seeded(t, 300)
	rapid.Check(t, func(t *rapid.T) {
		part := kube.Of(drawMotley(t))
		var want any
		if err := kjson.Unmarshal(part.JSON(), &want); err != nil || !reflect.DeepEqual(part.Tree(), want) {
			t.Fatalf("got %#v\nwant %#v (%v)", part.Tree(), want, err)
		}
		text, _ := json.Marshal(want)
		if tree := kube.OfTree(want); tree.Size() != len(text) || tree.Packed().Size() != len(text) {
			t.Fatalf("got a size of %d for %s", tree.Size(), text)
		}
	})
}

func TestEveryFormOfAPartIsEqualToEveryOther(t *testing.T) {
	testkit.Seeded(t, 100)
	forms := func(m motley) []*kube.Part {
		tree := kube.Of(m).Tree()
		return []*kube.Part{kube.Of(m), kube.OfTree(tree), kube.OfTree(tree).Packed(), kube.OfText(append(kube.Of(m).JSON(), ' '))}
	}
	rapid.Check(t, func(t *rapid.T) {
		m := drawMotley(t)
		other := m
		m.Kept.Name, other.Kept.Name = "a", rapid.SampledFrom([]string{"a", "b", "aa"}).Draw(t, "other")
		for i, p := range forms(m) {
			for j, q := range forms(other) {
				if p.Equal(q) != (other.Kept.Name == "a") {
					t.Fatalf("forms %d and %d: got %t for %s and %s", i, j, p.Equal(q), p.JSON(), q.JSON())
				}
			}
		}
	})
}

func TestAViewOfAnotherTypeHasTheFieldsOfTheSameName(t *testing.T) {
	type alike struct {
		Text    string  `json:"text"`
		List    []inner `json:"list"`
		Missing int     `json:"missing"`
	}
	type unlike struct {
		Text string     `json:"text"`
		List []untagged `json:"list"`
		Kept *inner     `json:"kept"`
	}
	part := kube.Of(motley{Text: "a", List: []inner{{Name: "b"}}, Kept: inner{Count: 1}})
	if got := kube.As[alike](part); !reflect.DeepEqual(got, &alike{Text: "a", List: []inner{{Name: "b"}}}) {
		t.Errorf("got %+v", got)
	}
	if got := kube.As[unlike](part); !reflect.DeepEqual(got, &unlike{Text: "a", List: []untagged{{}}, Kept: &inner{Count: 1}}) {
		t.Errorf("got %+v", got)
	}
}
