package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/scenarios"
)

const sourceCRsUsage = "the `SOURCE` of source-crs that the repository lacks: a folder, oci://IMAGE or git+URL#REF:PATH; may be repeated"

func (p Process) renderCommand() *cobra.Command {
	var sourceCRs []string
	c := &cobra.Command{
		Use: "render FOLDER|FILE|PROFILE", Short: "Print the objects that the hub would get from a GitOps folder", Args: takes(1, 1),
		Example: "  snosim render ./policies\n  snosim render ./policies --source-crs ~/ztp/source-crs\n  snosim render du",
		RunE: func(_ *cobra.Command, args []string) error {
			manifests, err := scenarios.Build(args, sourceCRs)
			if err != nil {
				return err
			}
			p.print(manifest.Print(manifests))
			p.sayNotes(manifests)
			return nil
		},
	}
	c.Flags().StringArrayVar(&sourceCRs, "source-crs", nil, sourceCRsUsage)
	return c
}

// sayNotes tells what a build assumed or doubted.
func (p Process) sayNotes(manifests []manifest.Manifest) {
	said := map[string]bool{}
	for _, m := range manifests {
		for _, note := range m.Notes {
			switch {
			case said[note.Message]:
			case note.Class == "":
				p.say("%s", note.Message)
			default:
				p.say("warning: %s: %s", note.At, strings.TrimSpace(note.Message+" "+note.Try))
			}
			said[note.Message] = true
		}
	}
}
