// A bot for Sioux. Edit choose; protocol.go talks to the arena for you.
package main

// State is part of the game's state. The protocol lists the rest.
type State struct {
	Hands  [][]string // by seat, as are the next three
	Prey   [][]int
	Totals []int
	Points []int
	Tied   []int // the two seats about to swap
}

// choose returns one of turn.Legal. What you write with log.Println goes to your log.
// protocol.go lists what a turn holds.
func choose(turn Turn[State]) string {
	legal, totals := turn.Legal, turn.State.Totals
	mine := totals[turn.Seat]

	switch turn.Phase {
	case "hunt":
		// Your hand, in the order raven, 2 ... 13, shaman, hunter.
		// When behind, pick from its upper half.
		skip := 0
		for _, total := range totals {
			if total > mine {
				skip = len(legal) / 2
			}
		}
		return legal[skip+turn.Rand.Intn(len(legal)-skip)]
	case "shaman":
		// Your shaman may be worth 6, 7 or 8. Take the most on offer.
		return legal[len(legal)-1]
	case "gift":
		// The seats that you may demand a prey card from, then "decline".
		return legal[0]
	}

	// You tied for the highest card, and are about to swap prey with a rival.
	rival := turn.State.Tied[0]
	if rival == turn.Seat {
		rival = turn.State.Tied[1]
	}
	swapHurts := totals[rival] < mine

	if turn.Phase == "challenge" {
		if swapHurts {
			return "challenge"
		}
		return "accept"
	}

	// A duel: exactly one raven stops the swap. If you hold yours, it comes first.
	if legal[0] == "raven" && !swapHurts {
		return legal[1]
	}
	return legal[0]
}

func main() {
	Run(choose)
}
