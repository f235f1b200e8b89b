package tmpl

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"regexp"
	"strings"

	"github.com/snosim/snosim/internal/secret"
)

const encryptedPrefix = "$ocm_encrypted:"

var encrypted = regexp.MustCompile(regexp.QuoteMeta(encryptedPrefix) + `[A-Za-z0-9+/=]+`)

func (r *Resolver) mode(newMode func(cipher.Block, []byte) cipher.BlockMode) (cipher.BlockMode, error) {
	key, iv, err := r.Cipher()
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil || len(iv) != aes.BlockSize {
		return nil, errors.New(`the "policy-encryption-key" Secret or the initialization vector is not valid`)
	}
	return newMode(block, iv), nil
}

func (r *Resolver) encrypts() bool { return r.Hub && r.Cipher != nil }

func padded(text string) []byte {
	padding := aes.BlockSize - len(text)%aes.BlockSize
	return append([]byte(text), bytes.Repeat([]byte{byte(padding)}, padding)...)
}

// protect encrypts a value for one cluster, with AES-CBC and PKCS #7 padding.
func (r *Resolver) protect(value string) (string, error) {
	if !r.encrypts() {
		return "", errors.New("the protect template function is not enabled in this mode")
	}
	if value == "" {
		return "", nil
	}
	mode, err := r.mode(cipher.NewCBCEncrypter)
	if err != nil {
		return "", err
	}
	blocks := padded(value)
	mode.CryptBlocks(blocks, blocks)
	return encryptedPrefix + encode(string(blocks)), nil
}

// decrypt puts the plain values into an SNO's template, before that is parsed.
func (r *Resolver) decrypt(text string) (string, error) {
	if r.Hub || r.Cipher == nil || !strings.Contains(text, encryptedPrefix) {
		return text, nil
	}
	var failure error
	plain := encrypted.ReplaceAllStringFunc(text, func(match string) string {
		blocks := []byte(decode(strings.TrimPrefix(match, encryptedPrefix)))
		mode, err := r.mode(cipher.NewCBCDecrypter)
		if err == nil && len(blocks) > 0 && len(blocks)%aes.BlockSize == 0 {
			mode.CryptBlocks(blocks, blocks)
			if padding := int(blocks[len(blocks)-1]); padding >= 1 && padding <= aes.BlockSize {
				value := string(blocks[:len(blocks)-padding])
				r.decrypted(match, value)
				return strings.ReplaceAll(value, "\n", `\n`)
			}
		}
		failure = cmp.Or(err, errors.New("an encrypted value could not be decrypted"))
		return ""
	})
	return plain, failure
}

// decrypted marks a value with the origin of its encrypted form.
func (r *Resolver) decrypted(form, value string) {
	origin := ""
	r.secrets.scope.Trace(secret.Place{}, form, func(_, from string) { origin = from })
	r.secrets.add(value, origin)
	r.secrets.scope.Learn(value, origin)
}
