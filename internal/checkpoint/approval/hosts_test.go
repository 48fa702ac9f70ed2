package approval

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func beginRun(t *testing.T, store Store, run string) (end func()) {
	t.Helper()
	end, err := store.BeginRun(run, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return end
}

func TestAFloodOfHostsIsBounded(t *testing.T) {
	now := time.Now()
	for name, flood := range map[string]struct {
		host, command string
		kept          int
	}{
		"one site":      {"n%d.flood.test:443", "curl %d", maxHostsOfSite},
		"one command":   {"flood%d.test:443", "flood", maxHostsOfCommand},
		"many commands": {"flood%d.test:443", "curl %d", maxHostsOfRun},
	} {
		t.Run(name, func(t *testing.T) {
			store := Store{StateDir: t.TempDir()}
			defer beginRun(t, store, "run")()
			hold := func(i int, at time.Time) error {
				command := strings.ReplaceAll(flood.command, "%d", strconv.Itoa(i))
				return store.HoldHost(HostRequest{Time: at, Run: "run", Host: fmt.Sprintf(flood.host, i), Command: command})
			}
			for i := range 30 {
				if err := hold(i, now); i < flood.kept && err != nil || i >= flood.kept && !errors.Is(err, ErrTooManyHosts) {
					t.Fatalf("request %d: %v", i, err)
				}
			}
			if err := errors.Join(hold(0, now), hold(99, now.Add(minHostWait))); err != nil {
				t.Errorf("a host that waits, or one that comes later, has no place: %v", err)
			}
			if waiting, _ := store.WaitingHosts(now); len(waiting) != flood.kept || waiting[0].Host != fmt.Sprintf(flood.host, 99) {
				t.Errorf("these wait: %v", waiting)
			}
		})
	}
}

func TestGrantsEndWithTheirRunAndOldRunsAreForgotten(t *testing.T) {
	store := Store{StateDir: t.TempDir()}
	granted := HostRequest{Version: formatVersion, Time: time.Now(), Run: "long", Host: "a.test"}
	end := beginRun(t, store, "long")
	if err := store.GrantHost(granted); err != nil {
		t.Fatal(err)
	}
	for i := range maxEndedRuns + 5 {
		run := strconv.Itoa(i)
		end := beginRun(t, store, run)
		if err := store.HoldHost(HostRequest{Time: time.Now(), Run: run, Host: "a.test"}); err != nil {
			t.Fatal(err)
		}
		end()
	}
	waiting, _ := store.WaitingHosts(time.Now())
	if len(waiting) != maxEndedRuns+1 || !waiting[0].HasEnded || store.GrantHost(waiting[0]) == nil {
		t.Errorf("these wait: %v", waiting)
	}
	if late, _ := store.WaitingHosts(time.Now().Add(requestLifetime + time.Minute)); len(late) > 0 {
		t.Errorf("these wait for ever: %v", late)
	}
	if hosts := store.GrantedHosts("long"); !slices.Equal(hosts, []string{"a.test"}) {
		t.Errorf("the run that goes on has %v", hosts)
	}
	end()
	if _, err := os.Stat(store.runFolder("long")); err == nil {
		t.Error("a grant outlasts its run")
	}
}

func TestHostsOfVersion1AreRead(t *testing.T) {
	store := Store{StateDir: "testdata/version1"}
	waiting, problems := store.WaitingHosts(time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC))
	if len(problems) > 0 || len(waiting) != 1 || waiting[0].Host != "example.com:443" || waiting[0].Project != "/src/shop" {
		t.Errorf("got %v, %v", waiting, problems)
	}
}
