package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/checkpoint/snapshot"
	"github.com/wicket/wicket/internal/policy/decide"
)

const (
	// snapshotTime is for all the snapshots of a call. It is less than a hook's deadline, and than exchangeTimeout.
	snapshotTime = 8 * time.Second
	maxWorkTrees = 8
)

// saveWork takes a snapshot of each work tree that a shell command may change, and judges the call again if one lacks work.
// A pipeline that does not enforce only finds out what they would lack.
func (p Pipeline) saveWork(ctx context.Context, o *Outcome) {
	if !p.savesWork(o) || p.Purpose != Enforce && len(o.Losses) == 0 {
		return
	}
	if o.Unsaved = p.takeSnapshots(ctx, o); len(o.Unsaved) > 0 && len(o.Losses) > 0 {
		p.decide(o)
	}
}

func (p Pipeline) savesWork(o *Outcome) bool {
	isRefused := o.Verdict == decide.Deny && restricts(o.Decision)
	return p.Snapshots && len(o.Workplaces) > 0 && !isRefused && o.Policy.NoSnapshots == nil
}

func (p Pipeline) takeSnapshots(ctx context.Context, o *Outcome) (unsaved []decide.Unsaved) {
	roots := o.workTrees(p.Machine.Files)
	if roots == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	places := o.Policy.Places
	request := snapshot.Request{Home: disk.Slash(places.Home)}
	take := snapshot.In(places.State).Survey
	if p.Purpose == Enforce {
		masked := journal.Masked(journal.Record{Tool: o.Judged.Tool, Input: o.Judged.Input.JSON()})
		input, _ := object.Parse(masked.Input)
		request.Command, _ = input.Scalar("command")
		take = OpenState(places.State).Snapshot
	}
	for i := 0; i < len(roots); i++ {
		request.Root = roots[i]
		var lacking []decide.Unsaved
		err := errors.New("the command changes too many repositories")
		if i < maxWorkTrees {
			lacking, err = take(ctx, request)
		}
		if flaw, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: %w", filepath.Dir(flaw.Path), flaw.Err)
		}
		if err != nil {
			lacking = []decide.Unsaved{{Path: roots[i], Kind: decide.UnsavedTree, Why: err.Error()}}
		}
		for _, inner := range lacking {
			if inner.Kind == decide.UnsavedRepository && o.deletesByFilter(inner.Path) && !slices.Contains(roots, inner.Path) {
				roots = append(roots, inner.Path)
			}
		}
		unsaved = append(unsaved, lacking...)
	}
	return unsaved
}

// workTrees returns the tops of those that the call may change, the session's own first.
func (o *Outcome) workTrees(files disk.Files) (roots []string) {
	cached := &disk.Cached{Files: files}
	add := func(folder string) {
		if root := git.FindWorkTree(cached, cached.Real(folder)).Root; root != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	add(o.Workplaces[0])
	if roots == nil {
		add(disk.Slash(o.Policy.Places.Project))
	}
	for _, loss := range o.Losses {
		// What removes a whole work tree changes the one around it.
		if p := loss.Effect.Path; loss.Effect.Kind == effect.Delete && !loss.IsComputed() && (p.Tree == nil || p.Tree.Whole()) {
			add(path.Dir(loss.Place))
		} else {
			add(loss.Place)
		}
	}
	for _, folder := range o.Workplaces[1:] {
		add(folder)
	}
	return roots
}

// deletesByFilter reports whether the call deletes chosen files beneath a folder above root, as find -name does.
func (o *Outcome) deletesByFilter(root string) bool {
	return slices.ContainsFunc(o.Losses, func(loss decide.Loss) bool {
		p := loss.Effect.Path
		return loss.Effect.Kind == effect.Delete && p.Tree != nil && !p.Tree.Whole() && !p.Tree.SkipTracked && disk.Contains(loss.Place, root)
	})
}
