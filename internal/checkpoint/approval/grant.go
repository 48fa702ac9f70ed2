package approval

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	grantSuffix = ".grant.json"
	spentSuffix = ".spent.json"
	claimSuffix = ".claim"
)

type grant struct {
	Version     int       `json:"version"`
	Fingerprint string    `json:"fingerprint"`
	Time        time.Time `json:"time"`
	TTLSeconds  int       `json:"ttlSeconds"`
}

// Attempt is one hook's look at one try of a call. Wicket may be installed in several layers,
// and the client runs every one of those hooks for the same try.
type Attempt struct {
	// ID is the client's name for the try. Without one, no hooks share a grant.
	ID string
	// Hook tells the installed hooks apart.
	Hook string
}

// Grant lets the request's call through once.
func (s Store) Grant(request Request, now time.Time) error {
	s.forgetOld(now)
	granted := grant{Version: formatVersion, Fingerprint: request.Call.fingerprint(), Time: now, TTLSeconds: request.TTLSeconds}
	if err := write(s.path(request.Call, grantSuffix), granted); err != nil {
		return err
	}
	_ = os.Remove(s.path(request.Call, requestSuffix)) // at worst it is listed again
	return nil
}

// Spend uses up the grant for a call, and reports whether there was a valid one.
// A grant lasts for the shorter of ttl and the time that it was given for.
func (s Store) Spend(call Call, attempt Attempt, ttl time.Duration, now time.Time) bool {
	if attempt.ID == "" {
		attempt.Hook = ""
	}
	// Of several tries that race, only one can move the grant under its own name.
	spent := s.path(call, "."+digest(attempt.ID)+spentSuffix)
	if err := os.Rename(s.path(call, grantSuffix), spent); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	granted, err := read[grant](spent)
	age := now.Sub(granted.Time)
	if err != nil || granted.Fingerprint != call.fingerprint() || age < 0 || age > min(ttl, time.Duration(granted.TTLSeconds)*time.Second) {
		_ = os.RemoveAll(spent) // whatever it is, it must not stand in the way of the next grant
		return false
	}
	// Each hook passes that try once.
	name := s.path(call, "."+digest(attempt.ID, attempt.Hook, granted.Time.Format(time.RFC3339Nano))+claimSuffix)
	claim, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateMode)
	if err != nil || claim.Close() != nil {
		return false
	}
	_ = os.Remove(s.path(call, requestSuffix)) // there is one only if a racing hook has lost
	return true
}

// IsAskedAlready reports whether another hook has put a question, and otherwise notes that this one does.
// Whatever goes wrong here, the person is asked once more.
func (s Store) IsAskedAlready(question, hook string, now time.Time) bool {
	folder := filepath.Join(s.StateDir, "questions")
	mark := filepath.Join(folder, fmt.Sprintf("%x.v1", sha256.Sum256([]byte(question))))
	if asker, err := os.ReadFile(mark); err == nil {
		return len(asker) > 0 && string(asker) != hook && os.Remove(mark) == nil
	}
	removeOlder(folder, now.Add(-24*time.Hour)) // a declined question leaves its mark
	if os.MkdirAll(folder, 0o700) == nil {
		_ = os.WriteFile(mark, []byte(hook), privateMode)
	}
	return false
}
