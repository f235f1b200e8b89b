package reports

import (
	"encoding/xml"
	"strconv"

	"github.com/snosim/snosim/internal/result"
)

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Seconds    float64         `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Output     string          `xml:"system-out"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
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

// junitSuiteOf has a case for each expectation. A run that did not pass for another reason has one more, so that it cannot look green.
func junitSuiteOf(r *result.Result, defects []Defect) junitSuite {
	suite := junitSuite{
		Name: r.Scenario, Seconds: r.WallSeconds, Properties: []junitProperty{{"summary", firstLine(r, defects)}},
		Output: paragraphs(verdictLines(r, defects), assumptionList(r.Assumptions)),
	}
	if r.Assumptions != nil {
		suite.Properties = append(suite.Properties, junitProperty{"assumptions", strconv.Itoa(len(r.Assumptions))})
	}
	for _, e := range r.Expectations {
		c := junitCase{Name: e.Expression, Class: r.Scenario, Output: e.Measured}
		if !e.Met {
			c.Failure = &junitProblem{"wanted " + e.Expression + ", but " + e.Measured, Explain(r)}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	switch {
	case r.Verdict != result.Passed && r.Verdict != result.Failed:
		suite.Cases = append(suite.Cases, junitCase{Name: "the run is valid", Class: r.Scenario, Error: &junitProblem{r.Verdict, r.Reason}})
		suite.Errors++
	case r.Verdict == result.Failed && suite.Failures == 0:
		suite.Cases = append(suite.Cases, junitCase{Name: "the run passed", Class: r.Scenario, Failure: &junitProblem{r.Verdict, Explain(r)}})
		suite.Failures++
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
