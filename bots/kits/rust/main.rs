//! A bot for Sioux. Edit `choose`; protocol.rs talks to the arena for you.

mod json;
mod protocol;

use protocol::{Rng, Turn};

/// Return one of `turn.legal`. What you write with `eprintln!` goes to your log.
/// protocol.rs lists what a turn holds, and json.rs how to read its state.
fn choose<'a>(turn: &Turn<'a>, rng: &mut Rng) -> &'a str {
    let legal = &turn.legal;
    let totals = &turn.state["totals"];
    let mine = totals[turn.seat].as_usize();

    match turn.phase {
        // Your hand, in the order raven, 2 ... 13, shaman, hunter.
        // When behind, pick from its upper half.
        "hunt" => {
            let behind = totals.items().iter().any(|total| total.as_usize() > mine);
            let skip = if behind { legal.len() / 2 } else { 0 };
            legal[skip + rng.below(legal.len() - skip)]
        }
        // Your shaman may be worth 6, 7 or 8. Take the most on offer.
        "shaman" => legal[legal.len() - 1],
        // You tied for the highest card, and are about to swap prey with a rival.
        "challenge" if swap_hurts(turn) => "challenge",
        "challenge" => "accept",
        // Exactly one raven stops the swap. If you hold yours, it comes first.
        "duel" if legal[0] == "raven" && !swap_hurts(turn) => legal[1],
        "duel" => legal[0],
        // A gift: the seats that you may demand a prey card from, then "decline".
        _ => legal[0],
    }
}

fn swap_hurts(turn: &Turn) -> bool {
    let total = |seat: usize| turn.state["totals"][seat].as_usize();
    let tied = turn.state["tied"].items();
    tied.iter()
        .any(|seat| total(seat.as_usize()) < total(turn.seat))
}

fn main() {
    protocol::run(choose);
}
