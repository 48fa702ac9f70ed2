// Package signin keeps an agent's OAuth sign-in outside its sandbox. The client gets a stand-in that never expires,
// and no refresh token. Wicket renews the real tokens when a request needs them, and stores them as the client would.
package signin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/policy/client"
)

const (
	// margin is how long before its end a token is renewed.
	margin = 5 * time.Minute
	// pause follows a renewal, so that no command can bring about one after another.
	pause = 30 * time.Second
	// answerLimit is below staleLock, after which a lock counts as left behind.
	answerLimit, staleLock = 30 * time.Second, time.Minute
	maxAnswerBytes         = 1 << 20
	// never is the year 2100, in milliseconds.
	never = 4_102_444_800_000
)

// Stored is the sign-in in a client's user folder.
type Stored struct {
	facts      client.SignIn
	file, lock string
	web        *http.Client

	mutex       sync.Mutex
	pausedUntil time.Time
	// unsaved holds new tokens until they are in the file.
	unsaved members
}

// members is a JSON object whose values keep their text.
type members map[string]json.RawMessage

func (m members) set(name string, value any) { m[name], _ = json.Marshal(value) } // it gets only plain values

type tokens struct {
	AccessToken, RefreshToken, ClientID string
	ExpiresAt                           int64
	Scopes                              []string
}

func (t tokens) isDue() bool {
	return t.RefreshToken != "" && t.ExpiresAt != 0 && time.Until(time.UnixMilli(t.ExpiresAt)) < margin
}

// New reads nothing yet.
func New(facts client.SignIn, folder string) *Stored {
	web := &http.Client{Timeout: answerLimit, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Stored{facts: facts, file: filepath.Join(folder, facts.File), lock: filepath.Join(folder, facts.Lock), web: web}
}

func (s *Stored) read() (whole, signIn members, held tokens, err error) {
	content, err := os.ReadFile(s.file)
	if err != nil {
		return nil, nil, tokens{}, err
	}
	if json.Unmarshal(content, &whole) != nil || json.Unmarshal(whole[s.facts.Member], &signIn) != nil ||
		json.Unmarshal(whole[s.facts.Member], &held) != nil || held.AccessToken == "" {
		return nil, nil, tokens{}, fmt.Errorf("%s holds no sign-in", s.file)
	}
	return whole, signIn, held, nil
}

// Masked returns the file as the client finds it inside. It holds nothing but this sign-in.
func (s *Stored) Masked(standIn func(token string) string) string {
	_, signIn, held, err := s.read()
	if err != nil {
		return "{}"
	}
	maps.DeleteFunc(signIn, func(name string, _ json.RawMessage) bool { return secret.IsName(name) })
	signIn.set("accessToken", standIn(held.AccessToken))
	signIn.set("refreshToken", nil)
	signIn.set("expiresAt", int64(never))
	content, _ := json.Marshal(map[string]members{s.facts.Member: signIn}) // it was parsed
	return string(content)
}

// AccessToken returns the latest token, which a client outside may have renewed. With an error, it may still return one.
func (s *Stored) AccessToken() (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	problem := s.save()
	_, _, held, err := s.read()
	if problem == nil && err == nil && held.isDue() && time.Now().After(s.pausedUntil) {
		if problem = s.renew(); problem != nil {
			problem = fmt.Errorf("it could not be renewed (%w); start the client once outside the sandbox", problem)
		}
		s.pausedUntil = time.Now().Add(pause)
		_, _, held, err = s.read()
	}
	return held.AccessToken, cmp.Or(problem, err)
}

// renew spends the refresh token, so it first makes sure that no other process does, and that the next one can be stored.
func (s *Stored) renew() error {
	if err := s.takeLock(); err != nil {
		return err
	}
	defer os.Remove(s.lock)
	_, _, held, err := s.read()
	if err != nil || !held.isDue() {
		return err
	}
	probe, err := os.OpenFile(s.file, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = probe.Close() // nothing was written
	if s.unsaved, err = s.exchange(held); err != nil {
		return err
	}
	return s.save()
}

func (s *Stored) takeLock() error {
	for deadline := time.Now().Add(answerLimit); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if err := os.Mkdir(s.lock, 0o700); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := os.Stat(s.lock); err == nil && time.Since(info.ModTime()) > staleLock {
			_ = os.Remove(s.lock) // another may have been faster
		}
	}
	return errors.New("another process holds " + s.lock)
}

// exchange returns the members that change.
func (s *Stored) exchange(held tokens) (members, error) {
	request := map[string]string{"grant_type": "refresh_token", "refresh_token": held.RefreshToken, "client_id": cmp.Or(held.ClientID, s.facts.ClientID)}
	if len(held.Scopes) > 0 {
		request["scope"] = strings.Join(held.Scopes, " ")
	}
	body, _ := json.Marshal(request) // it holds only strings
	response, err := s.web.Post(s.facts.TokenURL, "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered with status %d", s.facts.TokenURL, response.StatusCode)
	}
	var answer struct {
		Access  string  `json:"access_token"`
		Refresh string  `json:"refresh_token"`
		Seconds float64 `json:"expires_in"`
	}
	// Whatever else is wrong with the answer, its tokens are the only valid ones now.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	if answer.Access == "" {
		return nil, errors.New(s.facts.TokenURL + " sent no token")
	}
	changes := members{}
	changes.set("accessToken", answer.Access)
	changes.set("refreshToken", cmp.Or(answer.Refresh, held.RefreshToken))
	changes.set("expiresAt", time.Now().UnixMilli()+int64(answer.Seconds*1000))
	return changes, nil
}

// save writes in place, in one call that covers all of the old text. Running sandboxes could read a temporary file,
// and a rename would take off the mounts that hide this one.
func (s *Stored) save() error {
	if s.unsaved == nil {
		return nil
	}
	whole, signIn, _, err := s.read()
	if err != nil {
		return err
	}
	maps.Copy(signIn, s.unsaved)
	whole.set(s.facts.Member, signIn)
	content, _ := json.Marshal(whole) // it was parsed
	file, err := os.OpenFile(s.file, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		_, err = file.Write(append(content, bytes.Repeat([]byte{' '}, max(0, int(info.Size())-len(content)))...))
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		s.unsaved = nil
	}
	return err
}
