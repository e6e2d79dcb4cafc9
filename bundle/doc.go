// Package bundle patches an installed CloudCLI, and takes the patches out again.
//
// Start with [Open], describe the changes as [Feature] values, then call
// [Package.Plan] to see what would happen or [Package.Apply] to make it so.
// Work always starts from upstream's bytes, which [Package.Restore] puts back.
//
// A feature's seams only insert calls. Its behaviour is ordinary JavaScript in
// a folder of [Options.Code] named by its ID, where each of these is optional:
//
//	server.js    hooks for seams in server files; start(app) gets the Express app
//	browser.js   hooks for seams in the entry chunk
//	style.css    linked after the app's own stylesheet
//
// In a seam, «kit».name(value, …) calls the hook of that name, which returns
// what to use in place of value. If the hook throws, value is used. See also [Wrap].
//
// Whenever a write is cut short, what is on disk still starts: new files get
// new names, old ones are replaced by rename, and the page switches last.
package bundle
