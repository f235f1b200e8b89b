package registration

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestRegistration(t *testing.T) { transcript.OnHub(t, "testdata/registration", Agent) }

func TestImporter(t *testing.T) { transcript.OnHub(t, "testdata/import", Importer) }

func TestAddOns(t *testing.T) { transcript.OnHub(t, "testdata/addons", AddOns) }

func TestDetector(t *testing.T) { transcript.OnHub(t, "testdata/detect", Detector) }
