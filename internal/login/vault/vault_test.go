package vault

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// memoryKeyring stands in for the system's, which the tests tagged apps use for real.
type memoryKeyring struct {
	keys   map[string][]byte
	locked bool
}

func (k *memoryKeyring) get(id string) ([]byte, error) {
	if k.locked || k.keys[id] == nil {
		return nil, errors.New("locked")
	}
	return k.keys[id], nil
}

func (k *memoryKeyring) set(id string, key []byte) error {
	if k.locked {
		return errors.New("locked")
	}
	k.keys = map[string][]byte{id: key}
	return nil
}

func (k *memoryKeyring) answers() bool { return !k.locked }

func put(t *testing.T, v *Vault, name, value string) {
	t.Helper()
	secret, err := NewSecret(name, []string{"shop.example"}, false)
	if err = errors.Join(err, v.SetSecret(secret, value)); err != nil {
		t.Error(err)
	}
}

func wantValue(t *testing.T, v *Vault, name, want string) {
	t.Helper()
	got, err := v.Value(name)
	if err != nil {
		got = err.Error()
	}
	if !strings.Contains(got, want) {
		t.Errorf("%s gives %q, want %q", name, got, want)
	}
}

func TestTheKeyStaysWhereItWasMade(t *testing.T) {
	ring, home := &memoryKeyring{}, t.TempDir()
	put(t, &Vault{home: home, ring: ring}, "pw", "hunter22")
	wantValue(t, &Vault{home: home, ring: ring}, "pw", "hunter22")
	before, _ := os.ReadFile(filepath.Join(home, "vault", "key.json"))
	if strings.Contains(string(before), `"key"`) {
		t.Errorf("the key is in the file too: %s", before)
	}

	// A host that starts us without the keyring must not lead to a second key.
	ring.locked = true
	v := &Vault{home: home, ring: ring}
	wantValue(t, v, "pw", "unlock the keyring")
	_, sealErr := v.Seal([]byte("x"), "")
	_, placeErr := v.KeyPlace()
	if after, _ := os.ReadFile(v.keyPath()); sealErr == nil || placeErr == nil || string(after) != string(before) {
		t.Errorf("%v, %v, %s", sealErr, placeErr, after)
	}
	if names, err := v.List(); err != nil || len(names) != 1 {
		t.Error(names, err)
	}

	v = &Vault{home: t.TempDir(), ring: ring}
	put(t, v, "pw", "hunter22")
	ring.locked = false
	if place, err := v.KeyPlace(); err != nil || !strings.Contains(place, v.keyPath()) {
		t.Error(place, err)
	}
}

func TestFirstWritersAgreeOnOneKey(t *testing.T) {
	home, names := t.TempDir(), strings.Fields("a b c d e f")
	var writers sync.WaitGroup
	for _, name := range names {
		writers.Go(func() { put(t, Open(home, true), name, "value of "+name) })
	}
	writers.Wait()
	for _, name := range names {
		wantValue(t, Open(home, true), name, "value of "+name)
	}
}

func TestAnEditedFileGivesNoValue(t *testing.T) {
	v := Open(t.TempDir(), true)
	put(t, v, "pw", "hunter22")
	put(t, v, "other", "hunter33")
	path, _ := v.secretPath("pw")
	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path, []byte(strings.Replace(string(data), "shop.example", "evil.example", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	wantValue(t, v, "pw", "changed after it was encrypted")
	if err := os.Remove(v.keyPath()); err != nil {
		t.Fatal(err)
	}
	wantValue(t, v, "other", "restore that file")
	put(t, v, "pw", "hunter44")
	wantValue(t, v, "pw", "hunter44")
	wantValue(t, v, "other", "restore that file")
}

// The codes are those of RFC 6238, appendix B.
func TestTOTP(t *testing.T) {
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for given, want := range map[string]string{
		seed: "081804", " gezd gnbv gy3t qojq-gezd gnbv gy3t qojq\n": "081804",
		"otpauth://totp/Shop:ada?secret=" + seed + "&digits=8":                                           "07081804",
		"otpauth://totp/x?algorithm=SHA256&digits=8&secret=" + seed + "GEZDGNBVGY3TQOJQGEZA%3D%3D%3D%3D": "68084774",
		"234567": "", "not base32, though long!": "", "otpauth://hotp/x?secret=" + seed: "", "otpauth://totp/x": "", "otpauth://totp/x?digits=99&secret=" + seed: "",
	} {
		if got, err := totpCode(given, time.Unix(1111111109, 0)); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v; want %q", given, got, err, want)
		}
	}
}
