package tmpl

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// General is Sprig, less what reaches outside the template, plus the YAML functions. Go's own
// text functions are repeated so that the budget covers them.
var General = general()

func general() template.FuncMap {
	funcs := template.FuncMap(kube.Without(sprig.TxtFuncMap(), "env", "expandenv", "getHostByName"))
	toYAML := func(value any) string { return strings.TrimSuffix(yamlfile.Marshal(value), "\n") }
	maps.Copy(funcs, template.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"toYaml": toYAML, "toYAML": toYAML, "fromYaml": ParseYAML, "fromYAML": ParseYAML,
		"keys": sortedKeys, "values": sortedValues,
		"buildCustomCert": buildCustomCert, "derivePassword": remembering(funcs["derivePassword"].(deriveFunc)),
	})
	for _, name := range []string{"fromJson", "mustFromJson", "toJson", "mustToJson", "toRawJson", "mustToRawJson"} {
		funcs[strings.Replace(name, "Json", "JSON", 1)] = funcs[name]
	}
	return funcs
}

// Sprig's keys and values come in map order, which would make runs differ.
func sortedKeys(dicts ...map[string]any) (keys []string) {
	for _, dict := range dicts {
		keys = append(keys, kube.Keys(dict)...)
	}
	return keys
}

func sortedValues(dict map[string]any) (values []any) {
	for _, key := range kube.Keys(dict) {
		values = append(values, dict[key])
	}
	return values
}

// ParseYAML reads the first document of what a template made.
func ParseYAML(text string) (any, error) {
	documents, err := yamlfile.Parse("", []byte(text))
	var problems yamlfile.Problems
	if errors.As(err, &problems) {
		return nil, fmt.Errorf("yaml: line %d: %s", problems[0].Line, problems[0].Cause)
	}
	if len(documents) == 0 {
		return nil, err
	}
	return documents[0].StrictTree(), nil
}

// policyFuncs are the policy functions that need no cluster.
var policyFuncs = template.FuncMap{
	"base64enc": encode, "b64enc": encode, "base64dec": decode, "b64dec": decode,
	"atoi": atoi, "toInt": General["int"],
	"toBool": func(text string) bool {
		truth, _ := strconv.ParseBool(text)
		return truth
	},
	"toLiteral": func(text string) (string, error) {
		if strings.Contains(text, "\n") {
			return "", errors.New("new lines are not allowed in the string passed to the toLiteral function")
		}
		return text, nil
	},
	"autoindent": func(string) (string, error) {
		return "", errors.New("an unexpected error occurred where autoindent could not be processed")
	},
}

// earlyFuncs are all the functions of ACM 2.7.
var earlyFuncs = strings.Fields(`lookup fromConfigMap fromSecret fromClusterClaim protect base64enc base64dec indent
	autoindent atoi toInt toBool toLiteral print printf println html js urlquery cat contains default empty fromJson hasPrefix
	hasSuffix join list lower mustFromJson quote replace semver semverCompare split splitn ternary trim until untilStep upper`)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func decode(text string) string {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return err.Error()
	}
	return string(decoded)
}

func atoi(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}
