package vault

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// minSeedChars is 80 bits in base32, the least that sites give. It also refuses a code given in place of its seed.
const minSeedChars = 16

// totpCode returns the code at a time for a seed: base32 as sites show it, or the otpauth:// address in their QR code.
func totpCode(seed string, at time.Time) (string, error) {
	errSeed := errors.New("with --totp the value must be the site's setup key (16 or more of the letters A-Z and digits 2-7) or its otpauth://totp/ address, not a code")
	how := totp.ValidateOpts{Digits: otp.DigitsSix}
	if seed = strings.TrimSpace(seed); strings.HasPrefix(strings.ToLower(seed), "otpauth:") {
		key, err := otp.NewKeyFromURL(seed)
		if err != nil || !strings.EqualFold(key.Type(), "totp") || key.Digits() < 6 || key.Digits() > 10 {
			return "", errSeed
		}
		seed, how = key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder()}
	}
	seed = strings.Join(strings.Fields(strings.ReplaceAll(seed, "-", " ")), "")
	code, err := totp.GenerateCodeCustom(seed, at, how)
	if err != nil || len(seed) < minSeedChars {
		return "", errSeed
	}
	return code, nil
}
