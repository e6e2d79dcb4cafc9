package bundle

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

// A Plan is what a package should hold, worked out and checked but not written.
type Plan struct {
	Report

	options   Options
	originals *originals
	applied   []Feature
	revisions map[string]string // of the server halves, by feature
	splices   map[string][]anchor.Splice
	page      string
	sheets    []output
	outputs   []output
}

// Plan works out every feature, and has Node check the syntax of the result. It writes nothing.
func (p *Package) Plan(ctx context.Context, options Options) (*Plan, error) {
	plan, _, err := p.checkedPlan(ctx, options, nil, func(*Plan) {})
	return plan, err
}

// checkedPlan also tries the native modules, as one Node process is much of the cost.
// It calls prepare with each plan that it may return, the first while Node is still parsing.
func (p *Package) checkedPlan(ctx context.Context, options Options, natives []string, prepare func(*Plan)) (*Plan, []BrokenModule, error) {
	node, err := p.startChecker(ctx, options.Node, natives) // it boots while the plan is made
	if err != nil {
		return nil, nil, err
	}
	defer node.stop()
	originals, err := p.originals()
	if err != nil {
		return nil, nil, err
	}
	plan, err := newPlan(originals, options, nil)
	if err != nil {
		return nil, nil, err
	}
	node.send(plan.outputs)
	prepare(plan)
	verdict, err := node.wait()
	broken := verdict.broken
	if verdict.crashed {
		verdict, err = p.check(ctx, options.Node, nil, plan.outputs)
	}
	if err == nil && verdict.syntax != "" {
		if plan, err = planWithoutCulprits(ctx, originals, options); err == nil {
			prepare(plan)
		}
	}
	return plan, broken, err
}

// planWithoutCulprits adds the features one by one, and rejects each that breaks the syntax.
func planWithoutCulprits(ctx context.Context, originals *originals, options Options) (*Plan, error) {
	rejected := map[string]string{}
	for i, feature := range options.Features {
		soFar := options
		soFar.Features = options.Features[:i+1]
		plan, err := newPlan(originals, soFar, rejected)
		if err != nil {
			return nil, err
		}
		verdict, err := originals.pkg.check(ctx, options.Node, nil, plan.outputs)
		if err != nil {
			return nil, err
		}
		rejected[feature.ID] = verdict.syntax
	}
	return newPlan(originals, options, rejected)
}

func newPlan(originals *originals, options Options, rejected map[string]string) (*Plan, error) {
	plan := &Plan{
		Report:    Report{Version: originals.pkg.Version, Features: []Status{}},
		options:   options,
		originals: originals,
		splices:   map[string][]anchor.Splice{},
		page:      string(originals.files[pageFile]),
	}
	for _, feature := range options.Features {
		state, detail := Missing, rejected[feature.ID]
		if detail == "" {
			state, detail = plan.try(feature)
		}
		plan.Features = append(plan.Features, Status{feature.ID, feature.Group, state, detail})
	}
	return plan, plan.render()
}

const frontendOff = "the browser's bundle is left alone"

func (p *Plan) try(f Feature) (State, string) {
	if state, why := p.ruledOut(f); state != OK {
		return state, why
	}
	detail, err := p.add(f)
	if err != nil {
		return Missing, err.Error()
	}
	if p.options.NoFrontend && p.touchesBrowser(f) {
		detail = "server half only"
	}
	return OK, detail
}

func (p *Plan) ruledOut(f Feature) (State, string) {
	if f.Off != "" {
		return Off, f.Off
	}
	if p.options.NoFrontend && !p.touchesServer(f) && f.Build == nil {
		return Off, frontendOff
	}
	for _, marker := range f.Retired {
		if src, _ := p.originals.read(marker.File); bytes.Contains(src, []byte(marker.Text)) {
			return Retired, fmt.Sprintf("CloudCLI does this itself now (%s has %q)", path.Base(marker.File), marker.Text)
		}
	}
	if safe, err := p.isVersion(f.Versions); err != nil {
		return Missing, err.Error()
	} else if !safe {
		return Missing, "needs CloudCLI " + f.Versions
	}
	for _, id := range f.Needs {
		i := slices.IndexFunc(p.Features, func(s Status) bool { return s.ID == id })
		if i < 0 {
			return Missing, fmt.Sprintf("needs %s, which is not listed before it", id)
		}
		if need := p.Features[i]; need.State != OK && need.Detail != frontendOff {
			return need.State, fmt.Sprintf("needs %s, which is %s", id, need.State)
		}
	}
	return OK, ""
}

// isVersion reports whether the package is in a range of versions. An empty range holds all.
func (p *Plan) isVersion(versions string) (bool, error) {
	if versions == "" {
		return true, nil
	}
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		return false, err
	}
	constraint.IncludePrerelease = true
	version, err := semver.NewVersion(p.Version)
	return err == nil && constraint.Check(version), nil
}

// add puts the whole feature into the plan, or on failure none of it.
func (p *Plan) add(f Feature) (detail string, err error) {
	splices := maps.Clone(p.splices)
	if p.touchesServer(f) && splices[ServerMain] == nil {
		if err := p.locate(splices, runtimeID, startSeam); err != nil {
			return "", err
		}
	}
	for _, seam := range f.Seams {
		wanted, err := p.isVersion(seam.Versions)
		if err != nil {
			return "", err
		}
		if wanted && (seam.File != Entry || !p.options.NoFrontend) {
			if err := p.locate(splices, f.ID, seam); err != nil {
				return "", err
			}
		}
	}
	if p.touchesBrowser(f) && !p.options.NoFrontend {
		if _, err := p.originals.read(Entry); err != nil {
			return "", err
		}
	}
	draft := &Draft{Page: p.page, originals: p.originals}
	if f.Build != nil {
		if err := f.Build(draft); err != nil {
			return "", err
		}
	}
	p.applied, p.splices = append(p.applied, f), splices
	p.page, p.sheets, p.outputs = draft.Page, append(p.sheets, draft.sheets...), append(p.outputs, draft.added...)
	return draft.Detail, nil
}

// locate adds a seam's splices to those of its file.
func (p *Plan) locate(splices map[string][]anchor.Splice, id string, seam Seam) error {
	src, err := p.originals.read(seam.File)
	if err != nil {
		return err
	}
	inFile := func(err error) error { return fmt.Errorf("%s: %w", path.Base(seam.File), err) }
	patch := anchor.Patch{ID: id, Edits: slices.Clone(seam.Edits), Names: map[string]string{"kit": hooksName(id)}}
	for _, wrap := range seam.Wraps {
		if err := wrap.checkUses(src); err != nil {
			return inFile(err)
		}
		patch.Edits = append(patch.Edits, wrap.edits()...)
	}
	found, err := patch.Locate(src)
	if err != nil {
		return inFile(err)
	}
	if len(found) > 0 {
		splices[seam.File] = slices.Concat(splices[seam.File], found)
	}
	if err := anchor.Check(splices[seam.File]); err != nil {
		return inFile(err)
	}
	return nil
}

// hooksName is the identifier that «kit» stands for in a feature's seams.
func hooksName(id string) string { return "__kit_" + strings.ReplaceAll(id, "-", "_") }

func (p *Plan) has(f Feature, file string) bool {
	if p.options.Code == nil {
		return false
	}
	_, err := fs.Stat(p.options.Code, path.Join(f.ID, file))
	return err == nil
}

func (p *Plan) touchesServer(f Feature) bool {
	return p.has(f, serverModule) || len(f.Env) > 0 || slices.ContainsFunc(f.Seams, func(s Seam) bool { return s.File != Entry })
}

func (p *Plan) touchesBrowser(f Feature) bool {
	return p.has(f, browserModule) || slices.ContainsFunc(f.Seams, func(s Seam) bool { return s.File == Entry })
}
