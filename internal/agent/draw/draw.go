// Package draw makes the run's random choices. A draw is a pure function of the seed and
// the words that name it, so it depends neither on order nor on which other clusters exist.
package draw

import "time"

// Stream is a seed narrowed by the words given to For.
type Stream uint64

// For returns the stream of one cluster, purpose or object.
func (s Stream) For(words ...string) Stream {
	for _, word := range words {
		h := uint64(s.Nth(int64(len(word))))
		for i := range len(word) {
			h = (h ^ uint64(word[i])) * 1099511628211
		}
		s = Stream(h)
	}
	return s
}

// Nth returns the stream of one repetition. The mixing step is SplitMix64's.
func (s Stream) Nth(n int64) Stream {
	z := uint64(s) + uint64(n+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Stream(z ^ z>>31)
}

// Float returns the stream's value in [0, 1).
func (s Stream) Float() float64 { return float64(s.Nth(0)>>11) / (1 << 53) }

// Between returns a uniform duration in [low, high).
func (s Stream) Between(low, high time.Duration) time.Duration {
	return low + time.Duration(s.Float()*float64(high-low))
}

// Suffix returns five characters of the kind that Kubernetes adds to generated names.
func (s Stream) Suffix() string { return s.Text("bcdfghjklmnpqrstvwxz2456789", 5) }

// Text returns n characters of the alphabet.
func (s Stream) Text(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[uint64(s.Nth(int64(i)))%uint64(len(alphabet))]
	}
	return string(out)
}

// UUID returns a version 4 UUID.
func (s Stream) UUID() string {
	h := s.Text("0123456789abcdef", 30)
	return h[:8] + "-" + h[8:12] + "-4" + h[12:15] + "-8" + h[15:18] + "-" + h[18:]
}
