package transcript

import "errors"

// A File is a log on disk. Folder, Session and Main are set only for an agent whose paths tell them.
type File struct {
	Path    string
	Folder  string // the project's, under projects/
	Session string // as the path tells it
	Main    bool   // the conversation itself, not a subagent's or a record of other calls
	Stamp   Stamp
}

// A Stamp differs whenever a file's content may.
type Stamp struct {
	Size    int64
	Inode   uint64
	Changed int64 // the ctime in nanoseconds, which unlike the mtime cannot be set back
}

// Find lists Claude Code's transcripts in a projects directory, at any depth. See [Agent.Find].
func Find(projects string) (files []File, problems []error) { return Claude.Find(projects) }

// FindSession is [Find] for the files of one session, without visiting the others.
func FindSession(projects, id string) (files []File, problems []error) {
	return Claude.find(projects, id)
}

// Locate is the path of a session's own transcript, or "" if it has none. Claude Code moves
// it to another project's folder with a worktree, and of several copies this is the newest.
// The error tells of a folder that could not be read, when none was found.
func Locate(projects, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	files, problems := FindSession(projects, id)
	if path := MainPath(files); path != "" {
		return path, nil
	}
	return "", errors.Join(problems...)
}

// MainPath is [Locate] for a caller that has the session's files already.
func MainPath(files []File) string {
	var newest File
	for _, file := range files {
		if file.Main && file.Stamp.Changed > newest.Stamp.Changed {
			newest = file
		}
	}
	return newest.Path
}
