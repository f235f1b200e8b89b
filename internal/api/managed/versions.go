package managed

import "slices"

// ClusterVersion holds the fields that TALM reads of a ClusterVersion with a spec. One that is not given is nil.
type ClusterVersion struct{ Upstream, Channel, Version, Image *string }

func (p *Policy) readVersions(entries []entry) {
	undefined := slices.IndexFunc(entries, func(e entry) bool { return e.object == nil })
	if undefined >= 0 {
		p.Undefined = entries[undefined].where + " has no objectDefinition"
		return
	}
	for _, e := range entries {
		if e.object["kind"] != "ClusterVersion" || e.object["spec"] == nil {
			continue
		}
		spec := p.section(e.object["spec"], "spec", e)
		update := p.section(spec["desiredUpdate"], "desiredUpdate", e)
		version := ClusterVersion{
			Upstream: p.field(spec, "upstream", e), Channel: p.field(spec, "channel", e),
			Version: p.field(update, "version", e), Image: p.field(update, "image", e),
		}
		if p.Panic != "" {
			return
		}
		p.Versions = append(p.Versions, version)
	}
}

func (p *Policy) section(value any, name string, e entry) map[string]any {
	section, isMap := value.(map[string]any)
	if value != nil && !isMap {
		p.panics(ReadingVersions, "the ClusterVersion's %s is not a map in %s", name, e.where)
	}
	return section
}

func (p *Policy) field(section map[string]any, name string, e entry) *string {
	if section[name] == nil {
		return nil
	}
	text := p.text(ReadingVersions, section[name], "ClusterVersion's "+name, e)
	return &text
}

// Platform is what TALM gathers from the ClusterVersions of the policies that it is to remediate.
type Platform struct {
	Upstream, Channel, Version, Image string

	// Objection is the message of the condition InvalidPlatformImage. Blank if TALM has none.
	Objection string
	// Panics is true if the pass panics before it has an objection.
	Panics bool
	// AsksGraph is true if TALM goes on only when the update graph at Upstream offers Version in Channel.
	AsksGraph bool
	// Templated is true if a template in one of those three keeps TALM from asking.
	Templated bool
}

// PlatformOf checks the ClusterVersions of a CGU's policies, which are in the CGU's order.
func PlatformOf(policies ...*Policy) Platform {
	var platform Platform
	for _, policy := range policies {
		platform.gather(policy)
		if platform.Objection != "" || platform.Panics {
			return platform
		}
	}
	versioned := slices.ContainsFunc(policies, func(p *Policy) bool { return p.Versions != nil })
	needed := []string{platform.Upstream, platform.Channel, platform.Version}
	switch {
	case !versioned || platform.Image != "":
	case slices.Contains(needed, ""):
		platform.Objection = "policy with ClusterVersion must have upstream, channel, and version when image is not provided"
	default:
		platform.Templated = slices.ContainsFunc(needed, hasAction)
		platform.AsksGraph = !platform.Templated
	}
	return platform
}

func (p *Platform) gather(policy *Policy) {
	if policy.Undefined != "" {
		p.Objection = "[stripPolicy] can't find any objectDefinition"
		return
	}
	for _, v := range policy.Versions {
		p.take("upstream", &p.Upstream, v.Upstream)
		p.take("channel", &p.Channel, v.Channel)
		p.take("version", &p.Version, v.Version)
		p.take("image", &p.Image, v.Image)
	}
	p.Panics = p.Objection == "" && policy.PanicStage == ReadingVersions
}

func (p *Platform) take(field string, held, next *string) {
	switch {
	case next == nil || p.Objection != "":
	case *next == Placeholder:
		p.Objection = "templating cluster version fields not supported"
	case *held == "":
		*held = *next
	case *held != *next:
		p.Objection = "platform image defined more then once with conflicting " + field + " values" // as TALM spells it
	}
}
