package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An Ask is a request that the agent waits on: an approval (Tool), a plan
// review (Plan) or Questions.
type Ask struct {
	Title     string     `json:"title"`
	Tool      *Tool      `json:"tool,omitempty"` // its subject is the whole command
	Details   []Detail   `json:"details,omitempty"`
	Files     []File     `json:"files,omitempty"`
	Note      string     `json:"note,omitempty"` // what the card cannot show
	Plan      string     `json:"plan,omitempty"` // markdown
	Questions []Question `json:"questions,omitempty"`
	Options   []Option   `json:"options"`
}

// The titles of the asks that are not approvals.
const (
	PlanTitle     = "Review the plan"
	QuestionTitle = "A question for you"
)

// An Option is one button of an Ask.
type Option struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Allows bool   `json:"allows,omitempty"`
}

// A Question is answered with the ids of its choices, or in the user's own words if Free.
type Question struct {
	Text    string   `json:"text"`
	Choices []Choice `json:"choices,omitempty"`
	Multi   bool     `json:"multi,omitempty"`
	Free    bool     `json:"free,omitempty"`
}

// An Answer settles the Ask with the same ID.
type Answer struct {
	ID      string     `json:"id"`
	Option  string     `json:"option"`
	Replies [][]string `json:"replies"` // one list for each question
}

// Option finds an option by its id. It is the zero Option if there is none.
func (a *Ask) Option(id string) Option {
	for _, option := range a.Options {
		if option.ID == id {
			return option
		}
	}
	return Option{}
}

// Check validates an answer, and words it for the transcript.
func (a *Ask) Check(answer Answer) (summary string, err error) {
	option := a.Option(answer.Option)
	if option.ID == "" {
		return "", fmt.Errorf("%q is not one of the options", answer.Option)
	}
	if !option.Allows || len(a.Questions) == 0 {
		return option.Label, nil
	}
	if len(answer.Replies) != len(a.Questions) {
		return "", errors.New("answer every question")
	}
	var lines []string
	for i, question := range a.Questions {
		if !question.accepts(answer.Replies[i]) {
			return "", fmt.Errorf("choose an answer to %q", question.Text)
		}
		lines = append(lines, strings.Join(answer.Replies[i], ", "))
	}
	return strings.Join(lines, "; "), nil
}

func (q Question) accepts(replies []string) bool {
	for _, reply := range replies {
		offered := slices.ContainsFunc(q.Choices, func(c Choice) bool { return c.ID == reply })
		if reply == "" || !offered && !q.Free {
			return false
		}
	}
	return len(replies) == 1 || q.Multi && len(replies) > 1
}

// ReadQuestions reads the question tool's arguments, which claude and qwen share.
func ReadQuestions(list gjson.Result) []Question {
	var questions []Question
	for _, item := range list.Array() {
		question := Question{Text: item.Get("question").Str, Multi: item.Get("multiSelect").Bool(), Free: true}
		question.Choices = ReadChoices(item.Get("options"), "label", "label")
		questions = append(questions, question)
	}
	return questions
}

// ReadMenu is ReadChoices for models and commands, of which there can be hundreds with long descriptions.
func ReadMenu(list gjson.Result, idKey, labelKey string) []Choice {
	choices := ReadChoices(list, idKey, labelKey)
	for i, choice := range choices { // cloned, or they would keep a large frame in memory
		choices[i] = Choice{strings.Clone(choice.ID), strings.Clone(choice.Label), Headline(choice.Detail)}
	}
	return choices
}

// ReadChoices reads a list of objects with the given keys and a "description".
func ReadChoices(list gjson.Result, idKey, labelKey string) []Choice {
	choices := []Choice{}
	for _, item := range list.Array() {
		choices = append(choices, Choice{item.Get(idKey).String(), item.Get(labelKey).String(), item.Get("description").Str})
	}
	return choices
}
