package worktree

import "testing"

// OwnNothing makes every file look like another user's until the test ends.
func OwnNothing(t *testing.T) {
	was := userID
	userID = -1
	t.Cleanup(func() { userID = was })
}
