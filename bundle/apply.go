package bundle

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// A Result is what Apply found and did.
type Result struct {
	Report
	Changed bool           // some file was written or removed
	Broken  []BrokenModule // with any of these, the server cannot work
}

// Apply makes the package match options. When neither has changed since the
// last time, it runs nothing and writes nothing. If writing fails, the package
// still starts, and the Result still lists the broken modules.
func (p *Package) Apply(ctx context.Context, options Options) (Result, error) {
	optionsHash, err := options.hash()
	if err != nil {
		return Result{}, err
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	if report, ok := p.current(optionsHash); ok {
		return Result{Report: report}, nil
	}

	var pending []output
	var stageErr error
	defer os.RemoveAll(p.path(stagingDir))
	plan, broken, err := p.checkedPlan(ctx, options, nativeModules, func(plan *Plan) { pending, stageErr = p.stage(plan) })
	if err != nil {
		return Result{}, err
	}
	result := Result{Report: plan.Report, Broken: broken}
	if err = stageErr; err == nil {
		result.Changed, err = p.switchTo(plan, pending)
	}
	if err == nil && len(broken) == 0 {
		err = p.writeStamp(plan, optionsHash)
	}
	if err != nil {
		return result, fmt.Errorf("patch %s: %w", p.Dir, err)
	}
	return result, nil
}

// UpToDate returns the last Apply's report, if neither options nor the package has changed since.
func (p *Package) UpToDate(options Options) (Report, bool) {
	optionsHash, err := options.hash()
	if err != nil {
		return Report{}, false
	}
	return p.current(optionsHash)
}

// Restore gives back upstream's bytes, and removes every file that patching added.
func (p *Package) Restore(ctx context.Context) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	originals, err := p.originals()
	if err != nil {
		return err
	}
	if err := originals.takeOver(); err != nil {
		return err
	}
	if err := originals.putBackAllBut(nil); err != nil {
		return err
	}
	return p.removeAllBut(nil, serverCopies, browserCopies, looseSheets, workDir)
}

// lock takes the package's folder itself, which works on a read-only or full disk and leaves no file.
func (p *Package) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(p.Dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", p.Dir, err)
	}
	return func() { _ = lock.Close() }, nil
}
