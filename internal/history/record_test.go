package history_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/snosim/snosim/internal/history"
)

func TestTime(t *testing.T) {
	t.Parallel()
	same(t, "whole milliseconds", 1500, TimeOf(1500900*time.Microsecond))
	same(t, "before the start", 0, TimeOf(-time.Minute))
	same(t, "seconds", 1.5, Time(1500).Seconds())
	same(t, "duration", 1500*time.Millisecond, Time(1500).Duration())
	same(t, "text", "1m31s", Time(90600).String())
}

func TestRefString(t *testing.T) {
	t.Parallel()
	for want, ref := range map[string]Ref{"Thing n/t": thing, "Node t": {Kind: "Node", Name: "t"}, "Thing n": {Kind: "Thing", Namespace: "n"}, "Thing": {Kind: "Thing"}, "": {}} {
		same(t, "text", want, ref.String())
	}
}

func TestHopStringTakesAnyNumber(t *testing.T) {
	t.Parallel()
	for hop, want := range map[Hop]string{
		-1: "its ConfigurationPolicy", AtTemplate: "its ConfigurationPolicy", AtSpoke: "the SNO's Policy",
		AtReplica: "the hub's replica", AtRoot: "the root's entry", Hops: "the root's entry",
	} {
		same(t, "text", want, hop.String())
	}
}

func TestRetryable(t *testing.T) {
	t.Parallel()
	for code, want := range map[int]bool{400: false, 403: false, 404: false, 409: true, 422: false, 429: true, 499: false, 500: true, 503: true} {
		if got := (&Refused{Code: code}).Retryable(); got != want {
			t.Errorf("%d: got %t", code, got)
		}
	}
}

func TestMismatchString(t *testing.T) {
	t.Parallel()
	long, cut := strings.Repeat("x", 201), strings.Repeat("x", 200)
	for _, c := range []struct {
		mismatch Mismatch
		want     string
	}{
		{Mismatch{Problem: NotServed, Object: thing}, "Thing n/t is of a kind that is not served"},
		{Mismatch{Problem: Forbidden, Object: thing}, "Thing n/t exists, and must not"},
		{Mismatch{Problem: Missing, Object: thing}, "Thing n/t is missing"},
		{Mismatch{Problem: Missing, Object: Ref{Kind: "Thing", Namespace: "n"}}, "there is no Thing in n"},
		{Mismatch{Problem: Missing, Object: Ref{Kind: "Thing"}}, "there is no Thing"},
		{Mismatch{Problem: Differs, Object: thing, Field: "spec.a", Wanted: "1", Actual: "2"}, "spec.a of Thing n/t is 2, not 1"},
		{Mismatch{Problem: Differs, Object: thing, Field: "a", Wanted: long, Actual: long, Says: long}, "a of Thing n/t is " + cut + ", not " + cut + " (it says " + cut + ")"},
	} {
		same(t, "text", c.want, c.mismatch.String())
	}
}

func TestInStatus(t *testing.T) {
	t.Parallel()
	for field, want := range map[string]bool{"status": true, "status.phase": true, "spec.status": false, "": false} {
		same(t, field, want, Mismatch{Field: field}.InStatus())
	}
}
