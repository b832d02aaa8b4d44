//! A bot that plays at random. Edit `choose`; protocol.rs talks to the arena for you.

mod json;
mod protocol;

use protocol::{Rng, Turn};

/// Return one of `turn.legal`. What you write with `eprintln!` goes to your log.
/// protocol.rs lists what a turn holds, and json.rs how to read its state.
fn choose<'a>(turn: &Turn<'a>, rng: &mut Rng) -> &'a str {
    turn.legal[rng.below(turn.legal.len())]
}

fn main() {
    protocol::run(choose);
}
