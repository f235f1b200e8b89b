package transcript

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// command is one word of the script's language.
type command struct {
	usage            string
	minArgs, maxArgs int
	// setting: it comes before the clusters exist. hasBody: it reads indented lines.
	setting, hasBody bool
	run              func(*stage, step) error
}

const many = 99

var commands = map[string]command{
	"release":   {usage: "NAME [DEFECT...]", minArgs: 1, maxArgs: many, setting: true, run: (*stage).release},
	"operators": {setting: true, hasBody: true, run: (*stage).addOperators},
	"timing":    {usage: "HOP DURATION", minArgs: 2, maxArgs: 2, setting: true, run: (*stage).timing},
	"footprint": {usage: "full", minArgs: 1, maxArgs: 1, setting: true, run: (*stage).footprint},
	"ignore":    {usage: "KIND...", minArgs: 1, maxArgs: many, setting: true, run: (*stage).ignore},
	"apply":     {usage: "[hub]", maxArgs: 1, hasBody: true, run: (*stage).apply},
	"patch":     {usage: "[hub] KIND KEY", minArgs: 2, maxArgs: 3, hasBody: true, run: (*stage).patch},
	"delete":    {usage: "[hub] KIND KEY", minArgs: 2, maxArgs: 3, run: (*stage).delete},
	"has":       {usage: "[hub] KIND KEY", minArgs: 2, maxArgs: 3, hasBody: true, run: (*stage).has},
	"gone":      {usage: "[hub] KIND KEY", minArgs: 2, maxArgs: 3, run: (*stage).gone},
	"wait":      {usage: "DURATION", minArgs: 1, maxArgs: 1, run: (*stage).wait},
	"skip":      {usage: "DURATION", minArgs: 1, maxArgs: 1, run: (*stage).skip},
	"fail":      {usage: "VERB KIND CODE [TIMES]", minArgs: 3, maxArgs: 4, run: (*stage).fail},
	"trouble":   {usage: "NAME CLUSTER", minArgs: 2, maxArgs: 2, run: (*stage).trouble},
	"mend":      {usage: "NAME CLUSTER", minArgs: 2, maxArgs: 2, run: (*stage).mend},
	"skew":      {usage: "DURATION", minArgs: 1, maxArgs: 1, run: (*stage).setSkew},
	"request":   {usage: "NAME REQUESTER USER [GROUP...]", minArgs: 3, maxArgs: many, hasBody: true, run: (*stage).request},
	"sign":      {usage: "LIFETIME", minArgs: 1, maxArgs: 1, run: (*stage).sign},
	"stop":      {run: (*stage).stop},
	"start":     {run: (*stage).start},
}

// play runs a script, and returns the first thing that is not as it says.
func (s subject) play(file string) error {
	steps, err := parse(file)
	if err != nil {
		return err
	}
	stage := newStage(s)
	for _, step := range steps {
		if err = stage.do(step); err != nil {
			return fmt.Errorf("%s: %s: %w", step.at, step.command, err)
		}
	}
	if stage.checks == 0 {
		return fmt.Errorf("%s:1: the script checks nothing: it needs a wait, a has or a gone of its own, once the agent has started", file)
	}
	return stage.unusedFailure()
}

func (s *stage) do(st step) error {
	c, known := commands[st.command]
	switch {
	case !known:
		return fmt.Errorf("no such command (%s)", yamlfile.Suggest(st.command, kube.Keys(commands)))
	case len(st.args) < c.minArgs || len(st.args) > c.maxArgs:
		return fmt.Errorf("write: %s %s", st.command, c.usage)
	case st.body != nil && !c.hasBody:
		return errors.New("it takes no indented lines")
	case st.wants != nil && st.command != "wait":
		return errors.New(`lines that begin with ">" follow a wait`)
	case c.setting && s.loop != nil:
		return errors.New("a setting comes before every other command")
	case !c.setting && s.loop == nil:
		s.build()
	}
	if !s.stopped && (st.command == "wait" || st.command == "skip") {
		s.hasRun = true
	}
	if s.hasRun && !st.included && slices.Contains([]string{"wait", "has", "gone"}, st.command) {
		s.checks++
	}
	return c.run(s, st)
}

func (s *stage) release(st step) error {
	if _, known := release.Releases[st.args[0]]; !known {
		return fmt.Errorf("no release %q", st.args[0])
	}
	for _, name := range st.args[1:] {
		if _, known := release.Defects[name]; !known {
			return fmt.Errorf("no defect %q", name)
		}
	}
	s.behaviour = release.Table(st.args[0], st.args[1:]...)
	return nil
}

func (s *stage) addOperators(st step) error {
	nodes, err := documents(st.body)
	if err != nil || len(nodes) != 1 {
		return errors.Join(errors.New("it needs one list of operators"), err)
	}
	var problems yamlfile.Problems
	yamlfile.Decode(nodes[0], &s.operators, &problems)
	return problems.Err()
}

func (s *stage) timing(st step) error {
	hop := timing.Hop(st.args[0])
	if _, known := s.timings[hop]; !known {
		return fmt.Errorf("no hop %q", hop)
	}
	d, err := time.ParseDuration(st.args[1])
	s.setTiming(hop, d)
	return err
}

func (s *stage) footprint(st step) error {
	s.fullFootprint = plan.Footprint(st.args[0]) == plan.FullFootprint
	if !s.fullFootprint {
		return errors.New("write: footprint full")
	}
	return nil
}

func (s *stage) ignore(st step) error {
	s.ignored = append(s.ignored, st.args...)
	return nil
}

func (s *stage) wait(st step) error {
	d, err := span(st.args[0])
	if err != nil {
		return err
	}
	from := s.clock.Now()
	outputs, err := s.pass(d)
	if err != nil {
		return err
	}
	return compare(st.wants, outputs, from)
}

func (s *stage) skip(st step) error {
	d, err := span(st.args[0])
	if err == nil {
		_, err = s.pass(d)
	}
	return err
}

// span reads a time to let pass.
func span(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if d < 0 {
		return 0, errors.New("time does not run backwards")
	}
	return d, err
}

func (s *stage) trouble(st step) error {
	trouble := reconcile.Trouble(st.args[0])
	if !slices.Contains(plan.Troubles, trouble) {
		return fmt.Errorf("no trouble %q", trouble)
	}
	s.troubles = kube.Copy(s.troubles)
	s.troubles[affliction{trouble, st.args[1]}] = true
	s.loop.Recheck()
	return nil
}

func (s *stage) mend(st step) error {
	a := affliction{reconcile.Trouble(st.args[0]), st.args[1]}
	if !s.troubles[a] {
		return errors.New("the cluster has no such trouble")
	}
	delete(s.troubles, a)
	s.loop.Recheck()
	return nil
}

func (s *stage) setSkew(st step) (err error) {
	s.skew, err = time.ParseDuration(st.args[0])
	return err
}

// stop takes effect at once, so that a start straight after it is a restart.
func (s *stage) stop(step) error {
	s.stopped = true
	s.loop.Recheck()
	_, err := s.pass(0)
	return err
}

func (s *stage) start(step) error {
	if !s.stopped {
		return errors.New("the agent is not stopped")
	}
	s.stopped = false
	s.loop.Recheck()
	return nil
}
