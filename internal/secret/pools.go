package secret

import "regexp"

// reworded lists the messages of the machine-config and tuning operators that repeat a field without quotation
// marks, or only a piece of it. The second group of each is what they repeat. An empty key stands for any.
var reworded = []struct {
	kind, key string
	message   *regexp.Regexp
}{
	{"MachineConfig", "kernelType", regexp.MustCompile(`(kernelType=)(.*?)( is invalid)`)},
	{"MachineConfig", "extensions", regexp.MustCompile(`(invalid extensions found: \[)([^]]*)(]|$)`)},
	{"MachineConfig", "path", regexp.MustCompile(`(ignition file )(.*?)( includes append|$)`)},
	{"PerformanceProfile", "", regexp.MustCompile(`((?:matches labels|profile node selector) \\*")([^"\\]*)()`)},
	{"PerformanceProfile", "", regexp.MustCompile(`((?:machine config labels|spec.nodeSelector) map\[)([^]]*)()`)},
	{"Tuned", "", regexp.MustCompile(`(Cannot find profile '|defines the profile )([^', ]*)()`)},
}

// inReworded withholds what such a message repeats, if anything from a Secret has landed in that place.
func (v view) inReworded(text string) string {
	if len(v.landed) == 0 {
		return text
	}
	for _, r := range reworded {
		if !r.message.MatchString(text) {
			continue
		}
		if origin, found := v.originIn(r.kind, r.key); found {
			text = r.message.ReplaceAllStringFunc(text, func(match string) string {
				groups := r.message.FindStringSubmatch(match)
				if inLabel(groups[2]) { // it is withheld already
					return match
				}
				return groups[1] + Label(origin) + groups[3]
			})
		}
	}
	return text
}

// originIn returns the first, by name, of the Secrets that have landed in a place.
func (v view) originIn(kind, key string) (origin string, found bool) {
	for _, landings := range v.landed {
		for _, l := range landings {
			if l.Kind == kind && (key == "" || l.Key == key) && (!found || l.Origin < origin) {
				origin, found = l.Origin, true
			}
		}
	}
	return origin, found
}
