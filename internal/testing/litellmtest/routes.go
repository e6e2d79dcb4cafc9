package litellmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const teamID = "team-platform"

type reply struct {
	status int
	body   string
}

func ok(format string, args ...any) reply { return reply{http.StatusOK, fmt.Sprintf(format, args...)} }

func refusal(status int, name string) reply { return reply{status, file("errors/" + name + ".json")} }

type caller struct {
	key    gjson.Result
	userID string
	admin  bool
}

func (p *Proxy) answer(r *http.Request) reply {
	route, known := map[string]func(caller, url.Values) reply{
		"/key/info": p.keyInfo, "/key/list": p.keyList, "/user/info": p.userInfo, "/team/info": p.teamInfo,
		"/user/daily/activity": p.userLedger, "/team/daily/activity": p.teamLedger,
	}[r.URL.Path]
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	key := gjson.Get(p.Team, `keys.#(token=="`+Hash(token)+`")`)
	switch {
	case !known:
		return refusal(404, "wrong_path")
	case token == "":
		return refusal(401, "no_key")
	case !strings.HasPrefix(token, "sk-"):
		return refusal(401, "not_a_virtual_key")
	case token == AdminToken:
		key = gjson.Parse(`{"key_alias":"admin","spend":0.0,"user_id":"u-admin","team_id":null}`)
	case !key.Exists():
		return refusal(401, "unknown_key")
	}
	return route(caller{key, key.Get("user_id").Str, token == AdminToken}, r.URL.Query())
}

func (p *Proxy) keyInfo(c caller, _ url.Values) reply {
	info, _ := sjson.Delete(c.key.Raw, "token")
	return ok(`{"key":%q,"info":%s}`, c.key.Get("token").Str, info)
}

// subject is the user that a request is about. It is empty for everyone: an admin or a service key that names nobody.
func (c caller) subject(query url.Values) (userID string, allowed bool) {
	if asked := query.Get("user_id"); asked != "" || c.admin {
		return asked, c.admin || asked == c.userID
	}
	return c.userID, true
}

func keysOf(document, userID string) []string {
	var keys []string
	for _, key := range gjson.Get(document, "keys").Array() {
		if userID == "" || key.Get("user_id").Str == userID {
			keys = append(keys, key.Raw)
		}
	}
	return keys
}

func (p *Proxy) userInfo(c caller, query url.Values) reply {
	userID, allowed := c.subject(query)
	switch {
	case c.userID == "":
		return refusal(404, "service_user_info")
	case !allowed:
		return refusal(403, "other_user_info")
	}
	keys := strings.Join(keysOf(p.Team, userID), ",")
	if c.admin {
		return ok(`{"user_info":{"user_id":"u-admin","user_role":"proxy_admin","spend":0.0},"keys":[%s],"teams":[]}`, keys)
	}
	team := gjson.Get(p.Team, "team_info").Raw
	for _, list := range []string{"keys", "team_memberships"} {
		team, _ = sjson.SetRaw(team, list, gjson.Get(p.Team, list).Raw)
	}
	return ok(`{"user_info":%s,"keys":[%s],"teams":[%s]}`, gjson.Get(p.User, "user_info").Raw, keys, team)
}

func (p *Proxy) keyList(c caller, query url.Values) reply {
	userID, allowed := c.subject(query)
	page, size := number(query, "page", 1), number(query, "size", 10)
	switch {
	case c.userID == "" || !allowed:
		return refusal(403, "service_key_list")
	case size > 100:
		return refusal(422, "page_size_too_big")
	}
	keys := keysOf(p.Team, userID)
	if query.Get("status") == "deleted" {
		keys = keysOf(p.Deleted, userID)
	}
	shown, pages := pageOf(keys, page, size)
	if query.Get("return_full_object") != "true" {
		for i, key := range shown {
			shown[i] = gjson.Get(key, "token").Raw
		}
	}
	return ok(`{"keys":[%s],"total_count":%d,"current_page":%d,"total_pages":%d}`, strings.Join(shown, ","), len(keys), page, pages)
}

func (p *Proxy) teamInfo(_ caller, query url.Values) reply {
	if query.Get("team_id") != teamID {
		return refusal(404, "team_not_found")
	}
	return ok("%s", p.Team)
}

func (p *Proxy) userLedger(c caller, query url.Values) reply {
	userID, allowed := c.subject(query)
	size := number(query, "page_size", 50)
	switch {
	case !allowed:
		return refusal(403, "other_user_daily")
	case size > 1000:
		return refusal(422, "page_size_too_big")
	}
	return p.ledger(query, size, func(row *Row) string { return row.User }, func(row Row) bool { return userID == "" || row.User == userID })
}

func (p *Proxy) teamLedger(c caller, query url.Values) reply {
	switch {
	case c.userID == "":
		return refusal(404, "service_team_daily")
	case cmp.Or(query.Get("team_ids"), teamID) != teamID:
		return refusal(404, "not_in_team")
	}
	info := gjson.Get(p.Team, "team_info")
	whole := c.admin || info.Get(`members_with_roles.#(user_id=="`+c.userID+`").role`).Str == "admin" ||
		strings.Contains(info.Get("team_member_permissions").Raw, "/team/daily/activity")
	var own []string
	for _, key := range keysOf(p.Team, c.userID) {
		own = append(own, gjson.Get(key, "token").Str)
	}
	return p.ledger(query, number(query, "page_size", 10), func(*Row) string { return teamID }, func(row Row) bool { return whole || slices.Contains(own, row.Key) })
}

func number(query url.Values, name string, fallback int) int {
	n, _ := strconv.Atoi(query.Get(name))
	return cmp.Or(n, fallback)
}

func pageOf[T any](all []T, page, size int) (shown []T, pages int) {
	return all[min((page-1)*size, len(all)):min(page*size, len(all))], (len(all) + size - 1) / size
}
