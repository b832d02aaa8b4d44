// A bot that plays at random. Edit choose; protocol.go talks to the arena for you.
package main

// State is the game as your seat sees it. A struct with the fields that you need is handier.
type State map[string]any

// choose returns one of turn.Legal. What you write with log.Println goes to your log.
// protocol.go lists what a turn holds.
func choose(turn Turn[State]) string {
	return turn.Legal[turn.Rand.Intn(len(turn.Legal))]
}

func main() {
	Run(choose)
}
