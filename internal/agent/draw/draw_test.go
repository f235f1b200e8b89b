package draw

import (
	"regexp"
	"strconv"
	"testing"
	"time"
)

func TestNthIsSplitMix64(t *testing.T) {
	t.Parallel()
	for n, want := range []Stream{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} { // its first outputs for seed 0
		if got := Stream(0).Nth(int64(n)); got != want {
			t.Errorf("Nth(%d) = %#x, want %#x", n, got, want)
		}
	}
}

// A change here changes every run of every seed, and with it users' baselines.
func TestASeedKeepsItsDraws(t *testing.T) {
	t.Parallel()
	s := Stream(1).For("sno00001", "install")
	if s != 0x791be9085fe6851a || s.Float() != 0.7037672839634795 || s.Suffix() != "7lwnp" {
		t.Errorf("got %#x, %v, %s", s, s.Float(), s.Suffix())
	}
}

func TestEachSeedAndListOfWordsHasItsOwnStream(t *testing.T) {
	t.Parallel()
	seen := map[Stream]bool{}
	for seed := range Stream(3) {
		for _, words := range [][]string{nil, {""}, {"", ""}, {"a"}, {"b"}, {"ab"}, {"ba"}, {"a", "b"}, {"b", "a"}, {"ab", ""}, {"", "ab"}} {
			s := seed.For(words...)
			if seen[s] {
				t.Errorf("seed %d with %q repeats another stream", seed, words)
			}
			seen[s] = true
		}
	}
}

func TestWordsMayBeGivenInSteps(t *testing.T) {
	t.Parallel()
	if Stream(1).For("a").For("b", "c") != Stream(1).For("a", "b", "c") {
		t.Error("the streams differ")
	}
}

// Clusters' names differ by a digit, and their draws must not be alike for that.
func TestBetweenIsUniformOverSimilarNames(t *testing.T) {
	t.Parallel()
	var counts [10]int
	for i := range 10_000 {
		d := Stream(1).For("sno"+strconv.Itoa(i)).Between(5*time.Second, 15*time.Second)
		if d < 5*time.Second || d >= 15*time.Second {
			t.Fatalf("%s is out of range", d)
		}
		counts[d/time.Second-5]++
	}
	for _, count := range counts {
		if count < 880 || count > 1120 { // four standard deviations
			t.Fatalf("want about 1000 in each second, got %v", counts)
		}
	}
}

func TestNamesHaveTheirFormAndDiffer(t *testing.T) {
	t.Parallel()
	for pattern, name := range map[string]func(Stream) string{
		`^[bcdfghj-np-tvwxz24-9]{5}$`:                                           Stream.Suffix,
		`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`: Stream.UUID,
		`^[xyz]{40}$`: func(s Stream) string { return s.Text("xyz", 40) },
	} {
		form, seen := regexp.MustCompile(pattern), map[string]bool{}
		for seed := range Stream(200) {
			got := name(seed)
			if !form.MatchString(got) || seen[got] {
				t.Fatalf("%q is a repeat, or does not match %s", got, pattern)
			}
			seen[got] = true
		}
	}
}
