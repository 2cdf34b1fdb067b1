//! Brings a client's picture of other players, mobs and items up to date.

use tinore_schemas::{EntityPos, ItemStack};

use super::view::View;
use crate::Platform;
use crate::feed::Cursor;
use crate::game::{Effect, Entity, Game, PlayerId, Sight};
use crate::wire::{Packets, Sent};

/// Each tick starts a round of the entity slots. It goes on from where the last one stopped, so a
/// slow client starves none of them.
pub(super) struct Round {
    next: u16,
    left: u16,
    /// Slots to look at even if they are settled, because the view has changed since.
    doubtful: u16,
}

impl Round {
    pub const FIRST: Self = Self { next: 0, left: u16::MAX, doubtful: u16::MAX };

    pub fn start(&mut self) {
        self.left = u16::MAX;
    }

    pub fn go_on<P: Platform>(
        &mut self,
        viewer: PlayerId,
        view: &mut View,
        game: &mut Game<P>,
        out: &mut Packets<'_>,
    ) -> Sent {
        let slots = game.entity_slot_count() as u16;
        self.left = self.left.min(slots);
        self.doubtful = if view.take_changed() { slots } else { self.doubtful.min(slots) };
        while self.left > 0 {
            let next = usize::from(self.next);
            let settled = if self.doubtful > 0 { 0 } else { game.settled_slots(viewer, next) };
            if settled == 0
                && let Some(entity) = game.entity_slots(next).next()
            {
                sync(viewer, view, entity, game, out)?;
            }
            let passed = (settled as u16).clamp(1, self.left);
            self.next = if self.next + passed < slots { self.next + passed } else { 0 };
            (self.left, self.doubtful) = (self.left - passed, self.doubtful.saturating_sub(1));
        }
        Ok(())
    }
}

fn sync<P: Platform>(
    viewer: PlayerId,
    view: &View,
    entity: Entity,
    game: &mut Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    let mut wanted = Sight::empty();
    if let Some(chunk) = game.whereabouts(entity) {
        wanted.set(Sight::LISTED, matches!(entity, Entity::Player(_)));
        wanted.set(Sight::SHOWN, entity != Entity::Player(viewer) && view.holds(chunk));
    }
    let mut sight = game.sight(viewer, entity);
    if sight == wanted {
        return Ok(());
    }
    let sent = catch_up(&mut sight, wanted, entity, game, out);
    game.set_sight(viewer, entity, sight);
    sent
}

/// A client refuses a player while it still shows another with the same UUID.
pub(super) fn remove_departed<P: Platform>(
    viewer: PlayerId,
    game: &mut Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    for entity in game.entity_slots(0).take_while(|entity| matches!(entity, Entity::Player(_))) {
        let sight = game.sight(viewer, entity);
        if sight.contains(Sight::GONE) {
            out.remove_entity(game.entity_id(entity))?;
            // Another player may have the slot by now.
            game.set_sight(viewer, entity, sight & Sight::LISTED | Sight::UNSETTLED);
        }
    }
    Ok(())
}

/// `sight` follows each packet, so it is true even if room runs out between two.
fn catch_up<P: Platform>(
    sight: &mut Sight,
    wanted: Sight,
    entity: Entity,
    game: &Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    let id = game.entity_id(entity);
    if sight.contains(Sight::GONE) || (*sight - wanted).contains(Sight::SHOWN) {
        out.remove_entity(id)?;
        *sight = *sight & Sight::LISTED | Sight::UNSETTLED;
    }
    if let Entity::Player(listed) = entity
        && let Some(player) = game.player(listed)
        && !sight.contains(Sight::LISTED)
    {
        out.list_player(player.uuid, &player.record)?;
        *sight |= Sight::LISTED;
    }
    let Some(now) = game.appearance(entity).filter(|_| wanted.contains(Sight::SHOWN)) else {
        *sight &= Sight::LISTED;
        return Ok(());
    };
    if !sight.contains(Sight::SHOWN) {
        out.add_entity(id, now.kind, now.pose)?;
        *sight |= Sight::SHOWN | Sight::LOOKS | Sight::GEAR;
    } else if sight.contains(Sight::LOST) {
        out.place_entity(id, now.pose)?;
    } else if sight.contains(Sight::STEPPED) {
        out.move_entity(id, now.last_step, now.pose)?;
    }
    sight.remove(Sight::STEPPED | Sight::LOST);
    for part in (*sight - wanted).iter() {
        match (part, now.gear) {
            (Sight::TURNED, _) => out.turn_head(id, now.pose)?,
            (Sight::LOOKS, _) => out.looks(id, now.kind, now.looks)?,
            (Sight::GEAR, Some(gear)) => out.gear(id, gear)?,
            _ => {}
        }
        sight.remove(part);
    }
    Ok(())
}

/// Shows the effects on entities that the viewer sees, or is.
pub(super) fn sync_effects<P: Platform>(
    viewer: PlayerId,
    cursor: &mut Cursor,
    game: &Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    let is_shown =
        |entity| (game.sight(viewer, entity) & (Sight::SHOWN | Sight::GONE)) == Sight::SHOWN;
    let is_known = |entity| entity == Entity::Player(viewer) || is_shown(entity);
    while let Ok(Some(effect)) = game.effects.peek(*cursor) {
        match effect {
            Effect::Swing(entity, hand) if is_shown(entity) => {
                out.swing(game.entity_id(entity), hand)?
            }
            // The digger's own client has played it already.
            Effect::Break { by, pos, state } if is_shown(Entity::Player(by)) => {
                out.block_broke(pos, state)?
            }
            Effect::Hurt(entity) if is_known(entity) => out.hurt(game.entity_id(entity))?,
            Effect::Pickup { by, from, item } if is_known(Entity::Player(by)) => {
                let collector = game.entity_id(Entity::Player(by));
                out.pickup(collector, EntityPos::standing_in(from), ItemStack::new(item, 1))?;
            }
            _ => {}
        }
        cursor.advance(1);
    }
    *cursor = game.effects.head();
    Ok(())
}
