package reports

import (
	"encoding/xml"

	"github.com/snosim/snosim/internal/result"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Seconds  float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitSuiteOf has a case for each expectation. A run that is not valid has one more, so that it cannot look green.
func junitSuiteOf(r *result.Result) junitSuite {
	suite := junitSuite{Name: r.Scenario, Seconds: r.WallSeconds}
	for _, e := range r.Expectations {
		c := junitCase{Name: e.Expression, Class: r.Scenario, Output: e.Measured}
		if !e.Met {
			c.Failure = &junitProblem{"wanted " + e.Expression + ", but " + e.Measured, Explain(r)}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	if r.Verdict != result.Passed && r.Verdict != result.Failed {
		suite.Cases, suite.Errors = append(suite.Cases, junitCase{Name: "the run is valid", Class: r.Scenario, Error: &junitProblem{r.Verdict, r.Reason}}), 1
	}
	suite.Tests = len(suite.Cases)
	return suite
}

func junit(suites ...junitSuite) string {
	text, _ := xml.MarshalIndent(struct { // these types always encode
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}{Suites: suites}, "", "  ")
	return xml.Header + string(text) + "\n"
}
