package tmpl

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"regexp"
	"strings"
)

const encryptedPrefix = "$ocm_encrypted:"

var encrypted = regexp.MustCompile(regexp.QuoteMeta(encryptedPrefix) + `[A-Za-z0-9+/=]+`)

func (r *Resolver) mode(newMode func(cipher.Block, []byte) cipher.BlockMode) (cipher.BlockMode, error) {
	if r.Cipher == nil {
		return nil, errors.New("AESKey must be set to use this encryption mode")
	}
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

// protect encrypts a value for one cluster, with AES-CBC and PKCS #7 padding.
func (r *Resolver) protect(value string) (string, error) {
	if !r.Hub {
		return "", errors.New("the protect template function is not enabled in this mode")
	}
	if value == "" {
		return "", nil
	}
	mode, err := r.mode(cipher.NewCBCEncrypter)
	if err != nil {
		return "", err
	}
	padding := aes.BlockSize - len(value)%aes.BlockSize
	blocks := append([]byte(value), bytes.Repeat([]byte{byte(padding)}, padding)...)
	mode.CryptBlocks(blocks, blocks)
	return encryptedPrefix + encode(string(blocks)), nil
}

func (r *Resolver) decrypt(text string) (string, error) {
	var failure error
	plain := encrypted.ReplaceAllStringFunc(text, func(match string) string {
		blocks := []byte(decode(strings.TrimPrefix(match, encryptedPrefix)))
		mode, err := r.mode(cipher.NewCBCDecrypter)
		if err == nil && len(blocks) > 0 && len(blocks)%aes.BlockSize == 0 {
			mode.CryptBlocks(blocks, blocks)
			if padding := int(blocks[len(blocks)-1]); padding >= 1 && padding <= aes.BlockSize {
				return strings.ReplaceAll(string(blocks[:len(blocks)-padding]), "\n", `\n`)
			}
		}
		failure = cmp.Or(err, errors.New("an encrypted value could not be decrypted"))
		return ""
	})
	return plain, failure
}
