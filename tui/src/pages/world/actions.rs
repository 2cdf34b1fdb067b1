//! What keys, the mouse and news do on the World page.

use std::time::Duration;

use ratatui::layout;
use tinore_link::editing::UndoLog;
use tinore_link::names::block_name;
use tinore_maps::View;
use tinore_schemas::{BlockState, Dimension};

use super::editing::{Attempt, Edit};
use super::seeds::{self, Turn};
use super::state::{State, lines};
use super::{picker, places};
use crate::page::{Context, Cue, Move, Outcome};

/// How often the link is given a turn at following changes. Most turns have nothing to ask.
const TURN_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub enum Action {
    View(isize),
    Zoom(i32),
    Pan([i32; 2]),
    Lift(i32),
    Cut,
    Dimension,
    GoTo,
    GoToSpawn,
    NextPlayer,
    Place,
    Remove,
    Undo,
    Pick,
    Take,
    Seed(Turn),
    AskSeed,
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    state.pick = None;
    let block = state.picker.block;
    let map = state.map()?;
    let position = &mut map.position;
    match action {
        Action::View(by) => {
            let views = View::ALL.len();
            position.show(
                View::ALL[(position.view as usize + views).saturating_add_signed(by) % views],
            );
        }
        Action::Zoom(by) => position.zoom(by),
        Action::Pan(quarters) => position.pan(quarters),
        Action::Lift(by) => position.lift(by),
        Action::Cut => position.cut(),
        Action::Dimension => position.next_dimension(),
        Action::GoTo => places::ask(cx),
        Action::GoToSpawn => position.go_to(Dimension::Overworld, map.spawn),
        Action::NextPlayer => places::next_player(position, &cx.scene.watch.players)?,
        Action::Place | Action::Remove if position.camera().blocks() > 1 => {
            return Err("a cube is more than one block here; zoom in with + to edit".into());
        }
        Action::Place | Action::Remove => {
            let block = if matches!(action, Action::Place) { block } else { BlockState::AIR };
            let wanted = Edit::new(position.dimension, position.cursor, block);
            return edit(state, Some(wanted), false, cx);
        }
        Action::Undo => return edit(state, None, false, cx),
        Action::Pick => picker::ask(&mut state.picker, cx),
        Action::Take => {
            let (dimension, pos) = (position.dimension, position.cursor);
            cx.read(
                move |client| Ok(client.block(dimension, pos)?.0),
                |state, block, _| {
                    let block = Some(block?).filter(|&block| block != BlockState::AIR);
                    state.picker.block = block.ok_or("there is no block at the cursor")?;
                    Ok(())
                },
            );
        }
        Action::Seed(turn) => return seeds::turn(state, turn, cx),
        Action::AskSeed => seeds::ask(cx),
    }
    Ok(())
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    if matches!(cue, Cue::Shown | Cue::Reading) {
        attend(state, cue == Cue::Shown, cx);
    }
    let Some(map) = &mut state.map else { return Ok(()) };
    let position = &mut map.position;
    position.fit(&cx.scene);
    let ([.., area, _], rows) = (lines(&cx.scene), position.camera().rows_per_line());
    let pixels = |from: layout::Position, to: layout::Position| {
        [i32::from(to.x) - i32::from(from.x), (i32::from(to.y) - i32::from(from.y)) * rows]
    };
    state.pick.take_if(|_| cue != Cue::Reading);
    match cue {
        Cue::Move(Move::Up) => position.step([0, -1]),
        Cue::Move(Move::Down) => position.step([0, 1]),
        Cue::Move(Move::Left) => position.step([-1, 0]),
        Cue::Move(Move::Right) => position.step([1, 0]),
        Cue::GoTo(dimension, pos) => position.go_to(dimension, pos),
        Cue::Wheel(turn, _) => position.zoom(if turn == Move::Up { -1 } else { 1 }),
        Cue::Click(at) => {
            state.drag = area.contains(at).then_some((at, None));
            let pixel = pixels(area.as_position(), at);
            match state.buttons.iter().find(|(button, _)| button.contains(at)) {
                Some(&(_, view)) => position.show(view),
                None if !area.contains(at) => {}
                None if position.view == View::Iso => state.pick = Some(pixel),
                None => position.put_cursor(position.block_at(pixel)),
            }
        }
        Cue::Drag(to) => {
            if let Some((from, grip)) = &mut state.drag {
                position.drag(*grip.get_or_insert(position.grip()), pixels(to, *from));
            }
        }
        Cue::Hidden => {
            cx.scene.replica.stop_listening();
            map.painter.rest();
        }
        Cue::Move(_) | Cue::Shown | Cue::Reading | Cue::Reconnected | Cue::Resized => {}
    }
    Ok(())
}

/// Keeps to the target's terrain, which a restore can replace, and follows its changes.
fn attend(state: &mut State, is_newly_shown: bool, cx: &mut Context<State>) {
    let had_map = state.map.is_some();
    let is_new = |spec: &&_| match &state.map {
        Some(map) => cx.scene.target.is_some() && map.spec != **spec,
        None => true,
    };
    if let Some(spec) = cx.scene.spec().filter(is_new).cloned()
        && state.open(spec, cx).is_err()
    {
        state.map = None;
        cx.stop_polls();
    }
    let follows = cx.scene.target.is_some() && (is_newly_shown || !had_map);
    if let Some(map) = state.map.as_ref().filter(|_| follows) {
        cx.scene.replica.listen(map.painter.listener());
        let (editor, mut told) = (map.editor.clone(), state.reading);
        cx.poll(
            TURN_EVERY,
            move |client| {
                let reading = editor.lock().follow(client)?;
                Ok((std::mem::replace(&mut told, reading) != reading).then_some(reading))
            },
            |state, reading, _| {
                state.reading = reading;
                Ok(())
            },
        );
    }
}

/// With no edit that is `wanted`, the last one is taken back.
fn edit(
    state: &mut State,
    wanted: Option<Edit>,
    may_empty: bool,
    cx: &mut Context<State>,
) -> Outcome {
    let log = UndoLog::of(cx.scene.target.ok_or("a seed cannot be edited")?);
    let (editor, again) = (state.map()?.editor.clone(), wanted.clone());
    cx.write(
        move |client| Ok(editor.lock().edit(client, &log, wanted, may_empty)?),
        |_, made, cx| {
            let (Edit { pos, state, undoes, .. }, attempt) =
                made?.ok_or("nothing that was edited on this page is left to undo")?;
            let block = block_name(state);
            match attempt {
                Attempt::Done { .. } if undoes.is_some() => {
                    cx.say(format!("Put {block} back at {pos}"))
                }
                Attempt::Done { undo } if state == BlockState::AIR => {
                    cx.say(format!("Removed {} at {pos}", block_name(undo.state)));
                }
                Attempt::Done { .. } => cx.say(format!("Placed {block} at {pos}")),
                Attempt::AlreadySo => cx.say(format!("There is {block} at {pos} already")),
                Attempt::ChangedSince(now) => {
                    let now = block_name(now);
                    return Err(
                        format!("{pos} has been changed to {now} since, and stays so").into()
                    );
                }
                Attempt::WouldEmpty(container) => cx.confirm(
                    format!("Destroy this {}?", block_name(container)),
                    vec![format!("It is at {pos} and holds items, which would go with it.")],
                    "destroy it",
                    |state, cx| edit(state, again, true, cx),
                ),
            }
            Ok(())
        },
    );
    Ok(())
}
