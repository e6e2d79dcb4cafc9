// Package transcript reads the files in which Claude Code records its sessions.
//
// Start with [Scanner.Scan], which gives the billed calls in one file, or in
// what was appended to it. [Find] lists the files. The same call is written many
// times, in one file and across files, so totals over several files need
// [Call.Merge]; package ledger does that and keeps the result, and package usage
// prices and sums it.
//
// [ReadContext] tells which rows and live frames give the size of a session's
// context, and [Directory] which directory a transcript belongs to.
// [FolderName] is the other way round: the folder for a directory's transcripts.
package transcript
