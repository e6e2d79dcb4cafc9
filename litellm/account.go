package litellm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
)

// Replies hold password hashes and free-form metadata, so only the fields named here are kept.

type keyRecord struct {
	counter
	id                    keyID
	alias, userID, teamID string
	state                 KeyState
}

type userRecord struct {
	counter
	name     string
	seesAll  bool // a proxy admin
	keys     []keyRecord
	teams    []teamRecord
	withheld error
}

type teamRecord struct {
	counter
	id, name    string
	members     []memberRecord
	keys        []keyRecord
	budgets     map[string]counter // by user id
	openToUsers bool               // members may read the whole ledger
}

type memberRecord struct {
	id, email string
	admin     bool
}

func (s *spendReader) parseKey(row gjson.Result) keyRecord {
	key := keyRecord{
		counter: s.parseCounter(row),
		id:      idOf(row.Get("token").Str),
		alias:   s.scrub(row.Get("key_alias").Str),
		userID:  row.Get("user_id").Str,
		teamID:  row.Get("team_id").Str,
		state:   KeyLive,
	}
	switch expires := timestamp(row.Get("expires")); {
	case row.Get("deleted_at").Str != "":
		key.state = KeyDeleted
	case row.Get("blocked").Bool():
		key.state = KeyBlocked
	case !expires.IsZero() && expires.Before(s.now):
		key.state = KeyExpired
	}
	return key
}

func (s *spendReader) parseKeys(rows gjson.Result, keep func(keyRecord) bool) []keyRecord {
	var keys []keyRecord
	for _, row := range rows.Array() {
		if key := s.parseKey(row); keep(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// parseTeam reads a team's own row, and the lists that come beside or inside it.
func (s *spendReader) parseTeam(info, lists gjson.Result) teamRecord {
	team := teamRecord{
		counter: s.parseCounter(info),
		id:      info.Get("team_id").Str,
		keys:    s.parseKeys(lists.Get("keys"), func(keyRecord) bool { return true }),
		budgets: map[string]counter{},
	}
	team.name = s.scrub(cmp.Or(info.Get("team_alias").Str, team.id))
	team.openToUsers = slices.ContainsFunc(info.Get("team_member_permissions").Array(), func(route gjson.Result) bool { return route.Str == teamLedgerRoute })
	for _, row := range info.Get("members_with_roles").Array() {
		team.members = append(team.members, memberRecord{row.Get("user_id").Str, s.scrub(row.Get("user_email").Str), row.Get("role").Str == "admin"})
	}
	for _, row := range lists.Get("team_memberships").Array() {
		team.budgets[row.Get("user_id").Str] = s.parseCounter(row)
	}
	return team
}

// ownKey says who is asking. It is also the request that tells LiteLLM from other gateways.
func (s *spendReader) ownKey(ctx context.Context) (keyRecord, error) {
	const route = "/key/info"
	reply, err := s.get(ctx, route, nil)
	if err == nil && !reply.Get("info.spend").Exists() {
		err = s.unreadable(route)
	}
	answer, answered := errors.AsType[*replyError](err)
	_, over := errors.AsType[*OverBudgetError](err)
	switch {
	case err == nil:
		key := s.parseKey(reply.Get("info"))
		key.id = idOf(digest(s.token))
		return key, nil
	case answered && !answer.litellm && !answer.transient, errors.Is(err, httpclient.ErrRedirect):
		return keyRecord{}, fmt.Errorf("%w: %w", ErrNotLiteLLM, err)
	case !over && (!answered || !answer.litellm):
		return keyRecord{}, fmt.Errorf("%w: %w", ErrUnreachable, err)
	case answered && answer.status == http.StatusNotFound:
		return keyRecord{}, fmt.Errorf("%s has no record of this key: a master key has no spend of its own, so use your virtual key", s.host)
	}
	return keyRecord{}, err
}

func (s *spendReader) user(ctx context.Context, id string) (userRecord, error) {
	reply, err := s.get(ctx, "/user/info", url.Values{"user_id": {id}})
	if isRefusal(err) {
		return userRecord{withheld: err}, nil
	}
	info := reply.Get("user_info")
	user := userRecord{
		counter: s.parseCounter(info),
		name:    s.scrub(cmp.Or(info.Get("user_email").Str, info.Get("user_alias").Str)),
		seesAll: strings.HasPrefix(info.Get("user_role").Str, "proxy_admin"),
		keys:    s.parseKeys(reply.Get("keys"), func(key keyRecord) bool { return key.userID == id }),
	}
	for _, row := range reply.Get("teams").Array() {
		user.teams = append(user.teams, s.parseTeam(row, row))
	}
	return user, err
}

func (s *spendReader) team(ctx context.Context, id string) (*teamRecord, error) {
	const route = "/team/info"
	reply, err := s.get(ctx, route, url.Values{"team_id": {id}})
	if err != nil {
		return nil, err
	}
	if !reply.Get("team_info").IsObject() {
		return nil, s.unreadable(route)
	}
	return new(s.parseTeam(reply.Get("team_info"), reply)), nil
}

// retiredKeys lists the hashes that a user's keys had before they were deleted or regenerated.
// Where the proxy cannot list them, the ledger's aliases stand in.
func (s *spendReader) retiredKeys(ctx context.Context, userID string) []keyRecord {
	const maxPages = 100
	var pages [maxPages][]keyRecord
	read := func(page int) (total int, err error) {
		reply, err := s.get(ctx, "/key/list", url.Values{
			"user_id": {userID}, "status": {"deleted"}, "return_full_object": {"true"}, "size": {"100"}, "page": {strconv.Itoa(page)},
		})
		// An older proxy ignores the status, and lists live keys.
		pages[page-1] = s.parseKeys(reply.Get("keys"), func(key keyRecord) bool { return key.userID == userID && key.state == KeyDeleted })
		return int(reply.Get("total_pages").Int()), err
	}
	total, err := read(1)
	var rest errgroup.Group
	for page := 2; page <= min(total, maxPages); page++ {
		rest.Go(func() error { _, err := read(page); return err })
	}
	if cmp.Or(err, rest.Wait()) != nil {
		return nil
	}
	return slices.Concat(pages[:]...)
}
