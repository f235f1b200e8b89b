package tmpl_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/tmpl"
)

func TestRandomFunctionsFollowTheSeedAndDrawAfresh(t *testing.T) {
	const key = `(genPrivateKey "ecdsa")`
	for call, form := range map[string]string{
		`randAlpha 9`: `^"[a-zA-Z]{9}"$`, `randAlphaNum 9`: `^"\w{9}"$`, `randNumeric 9`: `^"\d{9}"$`, `randAscii 9`: `.{9}`,
		`randBytes 9`: `^".{12}"$`, `randInt 100000 999999`: `^"\d{6}"$`, `uuidv4`: `^".{36}"$`, `shuffle "abcdefghijkl"`: `^"[a-l]{12}"$`,
		`bcrypt "p"`: `^"\$2a\$10\$.{53}"$`, `htpasswd "u" "p"`: `^"u:\$2a\$10\$.{53}"$`, `encryptAES "p" "text"`: `^".{44}"$`,
		`genPrivateKey "rsa"`: "BEGIN RSA PRIVATE KEY", `(genCA "ca" 1).Key`: "BEGIN RSA PRIVATE KEY",
		`(genCAWithKey "ca" 1 ` + key + `).Key`:                                   "BEGIN EC PRIVATE KEY",
		`(genSelfSignedCert "a" (list "10.0.0.1") nil 1).Cert`:                    "BEGIN CERTIFICATE",
		`(genSelfSignedCertWithKey "a" nil nil 1 ` + key + `).Cert`:               "BEGIN CERTIFICATE",
		`(genSignedCert "a" nil nil 1 (genCA "ca" 1)).Cert`:                       "BEGIN CERTIFICATE",
		`(genSignedCertWithKey "a" nil nil 1 (genCA "ca" 1) ` + key + `).Cert`:    "BEGIN CERTIFICATE",
		`(buildCustomCert (b64enc (genCA "ca" 1).Cert) (b64enc ` + key + `)).Key`: "BEGIN EC PRIVATE KEY",
	} {
		text, run := "{{ "+call+" | quote }}", &tmpl.Shared{}
		r := &tmpl.Resolver{Draws: 1, Shared: run}
		first := printed(r, text)
		if !regexp.MustCompile(form).MatchString(first) || len(r.Unrepeatable) == 0 {
			t.Errorf("%s gives %s, and notes %v", call, first, r.Unrepeatable)
		}
		if again := printed(&tmpl.Resolver{Draws: 1, Shared: &tmpl.Shared{}}, text); again != first {
			t.Errorf("%s gives %s and %s from one seed", call, first, again)
		}
		for why, other := range map[string]*tmpl.Resolver{"seed": {Draws: 2}, "time": {Draws: 1, Now: 1}, "evaluation": {Draws: 1, Shared: run}} {
			if printed(other, text) == first {
				t.Errorf("%s gives the same for another %s", call, why)
			}
		}
	}
}

func TestOnlyAnOrderThatMattersIsUnrepeatable(t *testing.T) {
	for text, want := range map[string][]string{
		`{{ keys $d | join "," }}`:              {"keys"},
		`{{ range values $d }}{{ . }}{{ end }}`: {"values"},
		`{{ keys $d | uniq | first }}`:          {"keys"},
		`{{ keys $d $d | uniq | sortAlpha }}`:   nil,
		`{{ $k := keys $d }}{{ sortAlpha $k }}`: nil,
		`{{ has "a" (keys $d) }}`:               nil,
		`{{ len (keys $d) }}`:                   nil,
		`{{ keys (pick $d "a") }}`:              nil,
	} {
		r := &tmpl.Resolver{}
		if got := printed(r, `{{ $d := dict "a" 1 "b" 2 }}`+text); !slices.Equal(r.Unrepeatable, want) {
			t.Errorf("%s gives %s, and notes %v", text, got, r.Unrepeatable)
		}
	}
}
