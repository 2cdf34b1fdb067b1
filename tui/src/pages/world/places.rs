//! Going to a place: coordinates, a player or the spawn point.

use tinore_schemas::admin::PlayerInfo;
use tinore_schemas::{BlockPos, Dimension, MAX_Y, MIN_Y, WORLD_BORDER};

use super::position::Position;
use super::state::State;
use crate::page::{Context, Outcome};
use crate::widgets::Prompt;

const SPAWN: &str = "spawn";
const FORMS: &str = "X Z, X Y Z, a player or spawn";

pub fn ask(cx: &mut Context<State>) {
    let players = cx.scene.watch.players.iter().map(|player| player.name.to_string());
    let names: Vec<_> = players.chain([SPAWN.into()]).collect();
    let offers = move |typed: &str| {
        let starts = |name: &&String| name.to_lowercase().starts_with(&typed.to_lowercase());
        names.iter().filter(starts).cloned().collect()
    };
    cx.ask(Prompt::new("go to").hint(FORMS).completing(offers), |state, text, cx| {
        let map = state.map()?;
        let (dimension, pos) = match cx.scene.watch.players.iter().find(|it| it.name.matches(text))
        {
            Some(player) => (player.dimension, player.pos.block()),
            None if text.eq_ignore_ascii_case(SPAWN) => (Dimension::Overworld, map.spawn),
            None => (map.position.dimension, coordinates(text, &map.position)?),
        };
        map.position.go_to(dimension, pos);
        Ok(())
    });
}

/// Takes them as the game shows them too: `12.5 / 64.0 / -3.2`.
fn coordinates(text: &str, position: &Position) -> Outcome<BlockPos> {
    let words = text.split(|it: char| it.is_whitespace() || ",/".contains(it));
    let number =
        |word: &str| Some(word.parse::<f64>().ok().filter(|it| it.is_finite())?.floor() as i32);
    let numbers: Option<Vec<_>> = words.filter(|word| !word.is_empty()).map(number).collect();
    let (x, y, z) = match numbers.as_deref() {
        Some(&[x, z]) => (x, None, z),
        Some(&[x, y, z]) => (x, Some(y), z),
        _ => return Err(format!("that is no place, and nobody online; give {FORMS}").into()),
    };
    if !BlockPos::new(x, y.unwrap_or(0), z).is_in_world() {
        let (low, high) = (-WORLD_BORDER, WORLD_BORDER - 1);
        return Err(
            format!("x and z go from {low} to {high}, and y from {MIN_Y} to {MAX_Y}").into()
        );
    }
    Ok(y.map_or_else(|| position.surface(x, z), |y| BlockPos::new(x, y, z)))
}

/// Each player in turn.
pub fn next_player(position: &mut Position, players: &[PlayerInfo]) -> Outcome {
    position.players_visited += 1;
    let index =
        (position.players_visited - 1).checked_rem(players.len()).ok_or("nobody is online")?;
    position.go_to(players[index].dimension, players[index].pos.block());
    Ok(())
}
