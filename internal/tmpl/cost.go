package tmpl

import (
	"reflect"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
)

// A unit of cost is about what it takes to handle one byte. Costs follow from the arguments alone,
// so a template stops at the same place on every machine.
const (
	nodeCost     = 5
	levelCost    = 50
	yamlItemCost = 500
	callCost     = 100
	keyCost      = 100_000
	scryptCost   = 5_000_000
	bytesPerNode = 1024
)

var (
	// glances look at a part of their arguments only.
	glances = setOf(`len get dig hasKey first last mustFirst mustLast empty default coalesce ternary kindIs kindOf typeIs typeOf set unset`)
	// parsers and copiers take many times longer for a byte than the others.
	slowPerByte = setOf(`toYaml toYAML fromYaml fromYAML deepCopy mustDeepCopy merge mustMerge mergeOverwrite mustMergeOverwrite
		semver semverCompare shuffle sortAlpha keys values split splitn`)
	makesKeys = setOf(`bcrypt htpasswd genPrivateKey genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey`)
)

// costOf returns the cost of a call, less that of its result.
func costOf(name string, args []reflect.Value) float64 {
	if glances[name] {
		return callCost
	}
	size := 0.0
	for _, arg := range args {
		size += float64(measure(arg, 0, MaxCost))
	}
	switch plain := strings.ToLower(strings.TrimPrefix(name, "must")); {
	case slowPerByte[name]:
		size *= 20
	case makesKeys[name]:
		size += keyCost
	case name == "derivePassword":
		size += scryptCost
	case plain == "uniq":
		size *= float64(count(args[0]))
	case plain == "without":
		size *= float64(max(1, count(args[1])))
	case plain == "trimall":
		size += float64(args[0].Len()) * float64(args[1].Len()) / 16
	case strings.HasPrefix(plain, "regex") && len(args) > 1:
		size += searchCost(args[0].String(), args[1].String(), plain != "regexmatch" && plain != "regexfind")
	}
	return callCost + size
}

// resultCost is more for a lookup, which copies and searches what it returns, and for YAML, which is slow for each item.
func resultCost(name string, result reflect.Value, size int) float64 {
	switch name {
	case "lookup":
		return float64(size) * 5
	case "toYaml", "toYAML":
		return float64(strings.Count(result.String(), "\n")) * yamlItemCost
	case "fromYaml", "fromYAML":
		cost := 0.0
		scalars(result, func(reflect.Value) { cost += yamlItemCost })
		return cost
	}
	return float64(size) / 2
}

func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

func count(list reflect.Value) int {
	if list = concrete(list); list.Kind() == reflect.Slice {
		return list.Len()
	}
	return 1
}

// weight is how much a comparison of a text, or a loop's start over a map, has to go through.
func weight(v reflect.Value) int {
	const perKey = 256
	switch v = concrete(v); v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Map:
		return v.Len() * perKey
	}
	return 0
}

// searchCost is the size of an expression's program times the characters that it is run over.
func searchCost(expression, text string, all bool) float64 {
	const compiling, short = 50, 256
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return 0
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0
	}
	size := float64(len(program.Inst))
	cost := size * float64(compiling+len(text)/4)
	if !all || len(text) <= short || cost > MaxCost {
		return cost
	}
	// The search for each match may read to the end of the text, so count what it does read.
	compiled := regexp.MustCompile(expression)
	for at := 0; at < len(text) && cost <= MaxCost; {
		rest := strings.NewReader(text[at:])
		match := compiled.FindReaderIndex(rest)
		cost += size * float64(len(text)-at-rest.Len())
		if match == nil {
			break
		}
		at += max(1, match[1])
	}
	return cost
}

var formatWidth = regexp.MustCompile(`%[^a-zA-Z%]*`)

// formatSize bounds what printf makes: each verb may pad, and may repeat an argument by its index.
func formatSize(format string, operands reflect.Value) (size float64) {
	const widest = 1e6
	for _, verb := range formatWidth.FindAllString(format, -1) {
		for _, digits := range strings.FieldsFunc(verb, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.ParseFloat(digits, 64) // they are digits
			size += min(width, widest)
		}
		if strings.Contains(verb, "*") {
			size += widest / 64
		}
		if strings.Contains(verb, "[") {
			size += float64(measure(operands, 0, MaxBytes)) / 8
		}
		if size > MaxBytes {
			break
		}
	}
	return size
}

// predictedSize bounds the results of the functions that can make much from little.
func predictedSize(name string, args []reflect.Value) float64 {
	const perItem = 8
	number := func(v reflect.Value) float64 { return float64(max(v.Int(), -v.Int(), -(v.Int() + 1))) }
	length := func(i int) float64 { return float64(args[i].Len()) }
	switch name {
	case "until", "randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes":
		return number(args[0]) * perItem
	case "untilStep":
		return (number(args[0]) + number(args[1])) / max(1, number(args[2])) * perItem
	case "seq":
		total := 0.0
		for i := range args[0].Len() {
			total += number(args[0].Index(i))
		}
		return total * perItem
	case "printf":
		return formatSize(args[0].String(), args[1])
	case "repeat":
		return number(args[0]) * length(1)
	case "indent", "nindent":
		return number(args[0]) * float64(1+strings.Count(args[1].String(), "\n"))
	case "replace":
		return length(1) * float64(strings.Count(args[2].String(), args[0].String()))
	case "regexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAll", "mustRegexReplaceAllLiteral", "wrapWith":
		return length(1) * length(2) / 64
	case "join":
		return length(0) * float64(measure(args[1], 0, MaxBytes)) / 64
	}
	return 0
}
