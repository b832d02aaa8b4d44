// Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this.

package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
)

// A Turn is one decision, in a game whose state is an S.
type Turn[S any] struct {
	Seat       int              // yours, from 0
	Phase      string           // what you are deciding
	Legal      []string         // the actions to choose among
	State      S                // the game as your seat sees it
	Events     []map[string]any // what happened since your last turn
	TimeLeftMs int              `json:"time_left_ms"` // for the whole game
	Rand       *rand.Rand       `json:"-"`            // repeats for the same seed
	Memory     map[string]any   `json:"-"`            // yours to fill; empty at each game's start
}

// Run plays games until stdin closes, calling choose for each decision.
func Run[S any](choose func(Turn[S]) string) {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var random *rand.Rand
	var memory map[string]any
	for {
		var request struct {
			Type string
			ID   int
			Seed int64
			Turn[S]
		}
		if err := requests.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		action := "ready"
		switch request.Type {
		case "start":
			random, memory = rand.New(rand.NewSource(request.Seed)), map[string]any{}
		case "turn":
			request.Rand, request.Memory = random, memory
			action = choose(request.Turn)
		default:
			continue
		}
		if err := replies.Encode(map[string]any{"id": request.ID, "action": action}); err != nil {
			log.Fatal(err)
		}
	}
}
