package diagnose

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/history"
)

// What the observer can record. A history with anything else could miss a rule by a slip of the pen.
var (
	methods    = []string{history.Assisted, history.ImageBased, history.Pool, history.Preinstalled, history.SelfManaged}
	hubRecords = []string{"root", "reach", "cgu", "group", "end", "refused", "warning", "growth", "updates", "note", "leftover", "silence", "logged"}
	problems   = []history.Problem{history.NotServed, history.Missing, history.Forbidden, history.Differs}
	statesOf   = map[string][]string{
		"arrival":   {history.Applied, history.Removing, history.Gone},
		"instance":  {history.Created, "True", "False", "Unknown"},
		"install":   {history.Created, history.Running, history.Complete, history.Failed},
		"available": {"", "True", "False", "Unknown"},
		"clock":     {"", "False"},
		"done":      {"", history.Created},
		"upgrade":   {history.Created, history.Waiting, history.Invalid, history.Running, history.Complete, history.TimedOut, history.LeftOut, history.Gone},
		"group":     {history.Created, history.Running, history.Complete, history.Gone},
		"platform":  {history.Waiting, history.Invalid, history.Running, history.Failed, history.Complete},
		"stage":     {history.Waiting, history.Running, history.Failed, history.Complete},
		"cgu":       {history.Created, history.Waiting, history.Invalid, history.Running, history.Complete, history.TimedOut, history.Gone},
		"claim":     {history.Created, history.Assigned, history.Served, history.Removing, history.Gone},
		"bound":     {history.Created, history.Gone},
		"behind":    {"", history.BehindAtReplica, history.BehindAtSpoke, history.BehindAtTemplate, history.BehindAtEvaluation},
		"drift":     {history.Created, history.Gone},
		"breeding":  {history.BredGenerations, history.BredOffspring, history.BredSize, history.BredSwarm, history.BredObjects, history.BredNames},
		"refused":   {"", history.Overcome},
	}
)

func checkValues(recordType string, record history.Record) error {
	if probe, isProbe := record.(*history.Probe); isProbe {
		for _, m := range probe.Mismatches {
			if !slices.Contains(problems, m.Problem) {
				return fmt.Errorf("a problem is one of %q, not %q", problems, m.Problem)
			}
		}
	}
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	var saved struct{ State string }
	if err = json.Unmarshal(data, &saved); err != nil {
		return err
	}
	if states, closed := statesOf[recordType]; closed && !slices.Contains(states, saved.State) {
		return fmt.Errorf("the state of %s is one of %q, not %q", recordType, states, saved.State)
	}
	return nil
}
