//! Brings a client's picture of its own player up to date: vitals, game mode and windows.

use crate::Platform;
use crate::data::item;
use crate::game::{Entity, Game, PlayerId, Unsynced};
use crate::wire::{Hand, Packets, Sent, WindowId, WindowKind};

/// Bots take their health as the sign to start, so that waits until the player `has_ground`.
pub(super) fn sync<P: Platform>(
    id: PlayerId,
    has_ground: bool,
    game: &mut Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    let (own, age, day_time) =
        (game.entity_id(Entity::Player(id)), game.state.age, game.state.day_time);
    // At this sign a client eats the item itself, so the true count and hunger must come after.
    if let Some(player) = game.player_mut(id)
        && player.unsynced.contains(Unsynced::FINISHED_EATING)
    {
        out.finished_eating(own)?;
        player.unsynced.remove(Unsynced::FINISHED_EATING);
    }
    sync_windows(id, game, out)?;
    let Some(player) = game.player_mut(id) else { return Ok(()) };
    for part in player.unsynced.iter() {
        match part {
            Unsynced::TIME => out.time(age, day_time)?,
            Unsynced::SELECTED => out.selected_slot(player.record.selected)?,
            Unsynced::GAME_MODE => out.game_mode(player.record.game_mode, player.body.is_flying)?,
            Unsynced::BREATH => out.own_looks(own, player.breath())?,
            Unsynced::HEALTH if has_ground => out.health(&player.record)?,
            Unsynced::ATTRIBUTES => {
                let weapon = item::weapon(player.held(Hand::Main).item);
                out.combat_attributes(own, player.armour(), weapon.attacks_in_ten_seconds)?;
            }
            _ => continue,
        }
        player.unsynced.remove(part);
    }
    if let Some(velocity) = player.fight.knockback {
        out.push(own, velocity)?;
        player.fight.knockback = None;
    }
    if let Some(harm) = &player.fight.killed_by {
        out.death_screen(own, format_args!("{} {harm}", player.record.name))?;
        player.fight.killed_by = None;
    }
    if let Some(notice) = player.notice {
        out.message(notice)?;
        player.notice = None;
    }
    Ok(())
}

fn sync_windows<P: Platform>(id: PlayerId, game: &mut Game<P>, out: &mut Packets<'_>) -> Sent {
    let Some(player) = game.player_mut(id) else { return Ok(()) };
    let (open, shown) = (player.windows.open, player.windows.shown);
    if open.map(|window| window.id) != shown {
        match open {
            Some(window) => out.open_window(window.id, window.kind)?,
            None => out.close_window(shown.unwrap_or(WindowId::OWN))?,
        }
        player.windows.shown = open.map(|window| window.id);
        player.unsynced |= Unsynced::INVENTORY;
    }
    if !player.has_unsynced_slots() {
        return Ok(());
    }
    let Some((screen, player)) = game.screen(id).zip(game.player_mut(id)) else { return Ok(()) };
    let window = player.windows.id();
    if open.is_some_and(|window| window.kind == WindowKind::Furnace) {
        out.furnace_flame(window, screen.heat)?;
    }
    player.widen_unsynced(&screen);
    player.note_unconfirmed();
    if player.unsynced.contains(Unsynced::INVENTORY) {
        let slots = screen.layout().map(|cell| screen.stack(cell));
        out.window(window, player.windows.revision.next(), slots, screen.cursor())?;
        player.note_window_sent(&screen);
    }
    for (slot, cell) in screen.layout().enumerate() {
        if player.is_cell_unsynced(cell) {
            out.slot(window, player.windows.revision.next(), slot, screen.stack(cell))?;
            player.windows.revision = player.windows.revision.next();
            player.set_cell_unsynced(cell, false);
        }
    }
    player.forget_hidden_cells();
    Ok(())
}
