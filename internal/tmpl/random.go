package tmpl

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/draw"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
	symbols = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
)

// Repeatable returns a stand-in, on the simulated clock and the seed, for the Sprig functions
// that read the wall clock or draw at random; nil for any other name.
func Repeatable(name string, now time.Time, draws draw.Stream) any {
	if fn := clockFunc(name, now); fn != nil {
		return fn
	}
	return randomFunc(name, func() draw.Stream {
		draws = draws.For(name)
		return draws
	})
}

func clockFunc(name string, now time.Time) any {
	timeOf := func(date any) time.Time {
		switch date := date.(type) {
		case time.Time:
			return date
		case int:
			return time.Unix(int64(date), 0)
		case int64:
			return time.Unix(date, 0)
		}
		return now
	}
	inZone := func(layout string, date any, zone string) string {
		if zone == "Local" { // a controller's container is on UTC
			zone = "UTC"
		}
		return General["dateInZone"].(func(string, any, string) string)(layout, timeOf(date), zone)
	}
	switch name {
	case "now":
		return func() time.Time { return now }
	case "ago":
		return func(date any) string { return now.Sub(timeOf(date)).Round(time.Second).String() }
	case "date":
		return func(layout string, date any) string { return inZone(layout, date, "UTC") }
	case "dateInZone", "date_in_zone":
		return inZone
	case "htmlDate":
		return func(date any) string { return inZone(time.DateOnly, date, "UTC") }
	case "htmlDateInZone":
		return func(date any, zone string) string { return inZone(time.DateOnly, date, zone) }
	case "durationRound":
		return func(span any) string {
			if since, isTime := span.(time.Time); isTime {
				span = now.Sub(since).String()
			}
			return General["durationRound"].(func(any) string)(span)
		}
	}
	return nil
}

// randomFunc returns the stand-in for a function that draws at random, or nil. Each call of it calls next.
func randomFunc(name string, next func() draw.Stream) any {
	text := func(alphabet string) any { return func(n int) string { return next().Text(alphabet, max(0, n)) } }
	switch name {
	case "uuidv4":
		return func() string { return next().UUID() }
	case "randInt":
		return func(low, high int) int {
			if high <= low {
				panic("invalid argument to Intn")
			}
			return low + int(next().Float()*float64(high-low))
		}
	case "randBytes":
		return func(n int) string { return encode(string(randomBytes(next(), n))) }
	case "randAlpha":
		return text(letters)
	case "randNumeric":
		return text(digits)
	case "randAlphaNum":
		return text(letters + digits)
	case "randAscii":
		return text(letters + digits + symbols)
	case "shuffle":
		return func(text string) string { return shuffle(next(), text) }
	case "bcrypt":
		return func(password string) string { return hashed(next(), password) }
	case "htpasswd":
		return func(user, password string) string {
			if strings.Contains(user, ":") {
				return "invalid username: " + user
			}
			return user + ":" + hashed(next(), password)
		}
	case "encryptAES":
		return func(password, text string) (string, error) { return encryptAES(next(), password, text) }
	}
	return keyFunc(name, next)
}

func randomBytes(draws draw.Stream, n int) []byte {
	out := make([]byte, n)
	for i := range out {
		out[i] = byte(draws.Nth(int64(i)))
	}
	return out
}

func shuffle(draws draw.Stream, text string) string {
	runes := []rune(text)
	for i := len(runes) - 1; i > 0; i-- {
		j := int(draws.Nth(int64(i)).Float() * float64(i+1))
		runes[i], runes[j] = runes[j], runes[i]
	}
	return string(runes)
}

// hashed has the form of a bcrypt hash. Nothing in a run logs in with it, and a true one takes 50 ms.
func hashed(draws draw.Stream, password string) string {
	const longestPassword, saltAndHash = 72, 53
	if len(password) > longestPassword {
		return fmt.Sprintf("failed to encrypt string with bcrypt: bcrypt: password length exceeds %d bytes", longestPassword)
	}
	return "$2a$10$" + draws.Text("./"+letters+digits, saltAndHash)
}

// encryptAES makes what Sprig's decryptAES reads: a drawn vector, and then the text under AES-256-CBC.
func encryptAES(draws draw.Stream, password, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	var key [32]byte
	copy(key[:], password)
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return "", err
	}
	iv, blocks := randomBytes(draws, aes.BlockSize), padded(text)
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(blocks, blocks)
	return encode(string(iv) + string(blocks)), nil
}
