package fetch

import (
	"regexp"
	"strings"
)

var (
	hostAndPort  = regexp.MustCompile(`^(\[[^\]]*\]|[^:@]*)(:\d+)?$`)
	digestSuffix = regexp.MustCompile(`@sha\d+:[^@/]*$`)
	query        = regexp.MustCompile(`\?[^#]*`)
	// urlQuery and urlLogin find what may be secret in the URLs that another program's message quotes.
	urlQuery = regexp.MustCompile(`(://[^\s?"']*)\?[^\s"']*`)
	urlLogin = regexp.MustCompile(`://[^\s/]*@`)
	// shortLogin is a password in ssh's short form, user:password@host:path.
	shortLogin = regexp.MustCompile(`^(git\+[^:/@]*):[^/]*@`)
)

// Shown returns an address without any password or token, fit for messages and saved files.
// A path is returned as it is.
func Shown(address string) string {
	if !IsAddress(address) && !strings.Contains(address, "://") {
		return address
	}
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return shortLogin.ReplaceAllString(address, "$1@")
	}
	login, rest := cutLogin(rest)
	rest = query.ReplaceAllString(rest, "")
	// Over ssh the user is no secret. Elsewhere a token may stand in its place.
	if user, _, _ := strings.Cut(login, ":"); user != "" && strings.HasSuffix(scheme, "ssh") {
		rest = user + "@" + rest
	}
	return scheme + "://" + rest
}

// cutLogin parts what follows a URL's scheme at the @ that ends its user and password. Those may hold
// any character, since an address that is malformed for that reason is shown too.
func cutLogin(text string) (login, rest string) {
	authority, _, _ := strings.Cut(text, "/")
	if hostAndPort.MatchString(authority) {
		return "", text
	}
	head := digestSuffix.ReplaceAllString(text, "")
	if fragment := strings.LastIndex(head, "#"); fragment > strings.Index(head, "@") {
		head = head[:fragment]
	}
	at := strings.LastIndex(head, "@")
	if at < 0 {
		return "", text
	}
	return text[:at], text[at+1:]
}

// withoutSecrets cleans the URLs in a message.
func withoutSecrets(message string) string {
	return urlLogin.ReplaceAllString(urlQuery.ReplaceAllString(message, "$1"), "://")
}
