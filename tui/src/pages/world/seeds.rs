//! Browsing seeds and generators, when there is no world.

use std::hash::{BuildHasher, RandomState};

use tinore_core::terrain::Builtin;
use tinore_link::typed::parse_seed;

use super::state::State;
use crate::page::{Context, Outcome};
use crate::widgets::Prompt;

#[derive(Clone, Copy)]
pub enum Turn {
    By(i64),
    To(i64),
    Random,
    Generator,
}

pub fn turn(state: &mut State, turn: Turn, cx: &mut Context<State>) -> Outcome {
    let mut spec = state.map()?.spec.clone();
    match turn {
        Turn::By(by) => spec.seed = spec.seed.wrapping_add(by),
        Turn::To(seed) => spec.seed = seed,
        Turn::Random => spec.seed = RandomState::new().hash_one(spec.seed).cast_signed(),
        Turn::Generator => {
            let names = Builtin::NAMES;
            let place = names.iter().position(|&name| name == spec.generator.as_str());
            spec.generator = names[place.map_or(0, |it| (it + 1) % names.len())].try_into()?;
            // Options belong to the generator that they were given for.
            let given = cx.scene.seed.filter(|given| given.generator == spec.generator);
            spec.options = given.map_or_default(|given| given.options.clone());
        }
    }
    state.open(spec, cx)
}

pub fn ask(cx: &mut Context<State>) {
    cx.ask(Prompt::new("seed").hint("a number, or any text"), |state, text, cx| match text {
        "" => Ok(()),
        _ => turn(state, Turn::To(parse_seed(text)?), cx),
    });
}
