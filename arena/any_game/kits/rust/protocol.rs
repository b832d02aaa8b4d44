//! Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this.

#![allow(dead_code)] // A bot need not use all that is here.

use crate::json::Json;

/// One decision.
pub struct Turn<'a> {
    /// Yours, from 0.
    pub seat: usize,
    /// Your turns so far in this game: at 0, reset any notes that you keep.
    pub number: usize,
    /// What you are deciding.
    pub phase: &'a str,
    pub legal: Vec<&'a str>,
    /// The game as your seat sees it.
    pub state: &'a Json,
    /// What happened since your last turn.
    pub events: &'a [Json],
    /// For the whole game.
    pub time_left_ms: usize,
}

/// Random numbers that repeat for the same seed (SplitMix64).
pub struct Rng(u64);

impl Rng {
    /// A whole number from 0 to `n - 1`.
    pub fn below(&mut self, n: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e3779b97f4a7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d049bb133111eb);
        ((bits ^ (bits >> 31)) % n as u64) as usize
    }
}

/// Plays games until stdin closes, calling `choose` for each decision.
pub fn run(mut choose: impl for<'a> FnMut(&Turn<'a>, &mut Rng) -> &'a str) {
    let mut rng = Rng(0);
    let mut turns = 0;
    for line in std::io::stdin().lines() {
        let line = line.expect("cannot read stdin");
        if line.trim().is_empty() {
            continue;
        }
        let request = Json::parse(&line).expect("a request is not valid JSON");
        match request["type"].as_str() {
            "start" => {
                // A seed is below 2^53, so an f64 holds it exactly.
                rng = Rng(request["seed"].as_f64() as u64);
                turns = 0;
                reply(&request, "ready");
            }
            "turn" => {
                reply(&request, choose(&read_turn(&request, turns), &mut rng));
                turns += 1;
            }
            _ => {}
        }
    }
}

fn read_turn(request: &Json, number: usize) -> Turn<'_> {
    Turn {
        seat: request["seat"].as_usize(),
        number,
        phase: request["phase"].as_str(),
        legal: request["legal"].items().iter().map(Json::as_str).collect(),
        state: &request["state"],
        events: request["events"].items(),
        time_left_ms: request["time_left_ms"].as_usize(),
    }
}

fn reply(request: &Json, action: &str) {
    let escape = |c: char| match c {
        '\0'..='\x1f' | '"' | '\\' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    };
    let action: String = action.chars().map(escape).collect();
    // Rust flushes stdout at the end of each line.
    let id = request["id"].as_usize();
    println!(r#"{{"id":{id},"action":"{action}"}}"#);
}
