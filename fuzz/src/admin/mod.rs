//! Admin frames, in either direction.

mod replies;
mod requests;

use crate::Target;
use crate::input::{choices, pick};

pub const TARGET: Target = Target { name: "admin", run, seeds };

fn run(input: &[u8]) -> bool {
    let ([direction], rest) = choices(input);
    pick(&[requests::run, replies::run], direction)(rest)
}

fn seeds() -> Vec<Vec<u8>> {
    let directions = (0..).zip([requests::seeds(), replies::seeds()]);
    let mark = |direction: u8, seed| [vec![direction], seed].concat();
    directions.flat_map(|(to, all)| all.into_iter().map(move |seed| mark(to, seed))).collect()
}
