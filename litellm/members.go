package litellm

import (
	"cmp"
	"slices"
	"strings"
)

// An owner is a user, or else the alias of keys that no user can be named for.
type owner struct {
	userID, alias string
}

// An ownerIndex says whose a hash in the team's ledger is.
type ownerIndex struct {
	team      *teamRecord
	exact     map[keyID]string // the user id, which is empty for a service key
	ownLedger bool             // all of the caller's hashes are in exact
	caller    string
}

func (f *facts) owners() ownerIndex {
	index := ownerIndex{f.team, map[keyID]string{}, f.ledgerRefusal == nil, f.key.userID}
	for _, d := range f.days {
		for _, use := range d.Keys {
			index.exact[use.ID] = f.key.userID
		}
	}
	for _, d := range f.teamDays {
		for _, use := range d.Keys {
			if use.UserID != "" {
				index.exact[use.ID] = use.UserID
			}
		}
	}
	keys := slices.Concat(f.retired, f.ownKeys(), f.team.keys)
	for _, team := range f.user.teams {
		keys = append(keys, team.keys...) // /team/info means to leave the hashes out
	}
	for _, key := range keys {
		index.exact[key.id] = key.userID
	}
	return index
}

func (x ownerIndex) find(use keyDay) (who owner, guessed bool) {
	userID, exact := x.exact[use.ID]
	if !exact {
		if userID = x.guess(use.Alias); userID == x.caller && x.ownLedger {
			userID = "" // the caller's own ledger would have named the hash
		}
	}
	if userID == "" {
		return owner{alias: use.Alias}, false
	}
	return owner{userID: userID}, !exact
}

// guess names the owner of a retired hash, where exactly one member fits its
// alias: by a live key of that alias, or else by their email.
func (x ownerIndex) guess(alias string) string {
	words := strings.FieldsFunc(strings.ToLower(alias), func(r rune) bool { return strings.ContainsRune(" -_@/:", r) })
	if len(words) == 0 {
		return ""
	}
	var fits []string
	for _, key := range x.team.keys {
		if key.alias == alias {
			fits = append(fits, key.userID)
		}
	}
	if len(fits) == 0 {
		for _, member := range x.team.members {
			local, _, _ := strings.Cut(strings.ToLower(member.email), "@")
			if firstName, _, _ := strings.Cut(local, "."); words[0] == local || words[0] == firstName {
				fits = append(fits, member.id)
			}
		}
	}
	if fits = slices.Compact(fits); len(fits) != 1 {
		return ""
	}
	return fits[0]
}

func (f *facts) members() []Member {
	rows := map[owner]*Member{}
	row := func(who owner, email string) *Member {
		if rows[who] == nil {
			rows[who] = &Member{Name: cmp.Or(email, who.userID, keyName(who.alias)), You: who.userID == f.key.userID}
			if who.userID != "" {
				rows[who].ID = &who.userID
			}
		}
		return rows[who]
	}
	for _, member := range f.team.members {
		if member.id != "" {
			row(owner{userID: member.id}, member.email)
		}
	}
	index, cal := f.owners(), f.calendar()
	for _, d := range f.teamDays {
		for _, use := range d.Keys {
			who, guessed := index.find(use)
			member := row(who, "")
			cal.count(&member.Spend, d.Date, use.Spend, use.Requests)
			if d.Date < cal.cycleFrom {
				continue
			}
			member.Keys = withName(member.Keys, keyName(use.Alias))
			if guessed {
				member.Guessed += use.Spend
				member.GuessedKeys = withName(member.GuessedKeys, use.Alias)
			}
		}
	}
	members := make([]Member, 0, len(rows))
	for _, member := range rows {
		if member.ID != nil || len(member.Keys) > 0 {
			members = append(members, *member)
		}
	}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Or(cmp.Compare(b.Cycle, a.Cycle), cmp.Compare(a.Name, b.Name)) })
	return members
}

// withName adds name to a sorted list that lacks it.
func withName(names []string, name string) []string {
	if i, found := slices.BinarySearch(names, name); !found {
		return slices.Insert(names, i, name)
	}
	return names
}
