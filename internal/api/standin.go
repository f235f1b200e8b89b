package api

import "strings"

// StandInText fills the place of what a real hub stores and snosim does not have, such as a CRD or a CA bundle.
const StandInText = "snosim stand-in. "

// StandIn returns so many KiB of it.
func StandIn(kib int) string { return strings.Repeat(StandInText, kib<<10/len(StandInText)) }
