// Package vault encrypts secrets and logins at rest, and keeps the secrets that
// a type step can name. Its key is in the system's keyring, or in a file where there is none.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

var keyFormat = store.Format{Name: "key", Version: 1}

// keyFile says which key a state folder has. Key is empty when the keyring holds it, under ID.
type keyFile struct {
	ID  string `json:"id"`
	Key []byte `json:"key,omitempty"`
}

// Vault is the encrypted part of one state folder. It touches nothing until it is used.
type Vault struct {
	home string
	// ring is nil when no new key may go into the keyring.
	ring keyring

	mu sync.Mutex
	// fetched is the key from the keyring, kept because asking again may prompt the person.
	fetched keyFile
}

// Open returns a state folder's vault. With noKeyring, a key that has yet to be made goes into a file.
func Open(home string, noKeyring bool) *Vault {
	v := &Vault{home: home}
	if !noKeyring {
		v.ring = systemKeyring{}
	}
	return v
}

func (v *Vault) keyPath() string { return filepath.Join(v.home, "vault", "key.json") }

// Sealed is data under AES-256-GCM, its nonce first.
type Sealed struct {
	KeyID string `json:"key_id"`
	Data  []byte `json:"data"`
}

// Seal encrypts data, and makes the key if there is none yet. Unseal needs the
// same label, so that an edit of the file cannot give the data to another name or origin.
func (v *Vault) Seal(data []byte, label string) (Sealed, error) {
	key, err := v.key()
	if errors.Is(err, fs.ErrNotExist) {
		if err = v.makeKey(); err == nil {
			key, err = v.key()
		}
	}
	if err != nil {
		return Sealed{}, err
	}
	aead, err := v.cipher(key)
	if err != nil {
		return Sealed{}, err
	}
	return Sealed{key.ID, aead.Seal(nil, nil, data, []byte(label))}, nil
}

// Unseal decrypts what the file at path held.
func (v *Vault) Unseal(path string, sealed Sealed, label string) ([]byte, error) {
	key, err := v.key()
	if errors.Is(err, fs.ErrNotExist) || (err == nil && key.ID != sealed.KeyID) {
		return nil, fmt.Errorf("%s was encrypted with a key that is not in %s; restore that file, or store the value again", path, v.keyPath())
	} else if err != nil {
		return nil, err
	}
	aead, err := v.cipher(key)
	if err != nil {
		return nil, err
	}
	data, err := aead.Open(nil, nil, sealed.Data, []byte(label))
	if err != nil {
		return nil, store.Damaged(path, "it was changed after it was encrypted")
	}
	return data, nil
}

const keyBytes = 32

func (v *Vault) cipher(key keyFile) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key.Key)
	if err != nil || len(key.Key) != keyBytes {
		return nil, store.Damaged(v.keyPath(), "the key has the wrong length")
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (v *Vault) loadKeyFile() (key keyFile, err error) {
	if err = keyFormat.Load(v.keyPath(), &key); err == nil && key.ID == "" {
		err = store.Damaged(v.keyPath(), "it names no key")
	}
	return key, err
}

func (v *Vault) key() (keyFile, error) {
	key, err := v.loadKeyFile()
	if err != nil || key.Key != nil {
		return key, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.fetched.ID != key.ID {
		if v.ring == nil {
			return key, errors.New("the key is in the system's keyring, which --no-keyring forbids; leave that flag out")
		}
		if key.Key, err = v.ring.get(key.ID); err != nil {
			return key, fmt.Errorf("the key is in the system's keyring, which did not give it (%s); unlock the keyring, or run where your desktop session reaches it. If the key is lost, move %s away and store secrets and logins again", err.Error(), v.keyPath())
		}
		v.fetched = key
	}
	return v.fetched, nil
}

func (v *Vault) makeKey() error {
	return store.Update(keyFormat, v.keyPath(), func(key *keyFile) error {
		if key.ID != "" {
			return nil // another process was first
		}
		*key = keyFile{ID: rand.Text(), Key: make([]byte, keyBytes)}
		rand.Read(key.Key)
		if v.ring != nil && v.ring.set(key.ID, key.Key) == nil {
			key.Key = nil
		}
		return nil
	})
}

// KeyPlace says where the key is, or will be. The error tells why it cannot be had.
func (v *Vault) KeyPlace() (string, error) {
	const inKeyring = "the system's keyring"
	inFile := v.keyPath() + ", a file that only you can read"
	key, err := v.loadKeyFile()
	switch {
	case errors.Is(err, fs.ErrNotExist) && v.ring != nil && v.ring.answers():
		return "no key yet; it will be kept in " + inKeyring, nil
	case errors.Is(err, fs.ErrNotExist):
		return "no key yet; with no keyring, it will be kept in " + inFile, nil
	case err != nil:
		return "", err
	case key.Key != nil:
		_, err = v.cipher(key)
		return "the key is in " + inFile, err
	}
	_, err = v.key()
	return "the key is in " + inKeyring, err
}
