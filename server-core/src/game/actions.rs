//! Carries out what a player does.

use tinore_schemas::admin::LogEvent;
use tinore_schemas::{Dimension, EntityPos, GameMode, Rotation};

use super::inventory::OFF_HAND;
use super::roster::is_habitable;
use super::{Effect, Entity, Game, PlayerId, Sight, Unsynced};
use crate::Platform;
use crate::wire::{Action, Hand};

impl<P: Platform> Game<P> {
    pub fn act(&mut self, id: PlayerId, action: Action<'_>) {
        let Some(player) = self.player_mut(id) else { return };
        match action {
            Action::Chat(text) => {
                let name = player.record.name.clone();
                self.log(LogEvent::Chat { name, text });
            }
            Action::Command(line) => self.run_command(id, line),
            Action::Complete { id: request, text } => self.complete(id, request, text),
            Action::Respawn => _ = self.respawn(id),
            Action::Sneak(is_sneaking) => player.body.is_sneaking = is_sneaking,
            Action::Sprint(is_sprinting) => player.body.is_sprinting = is_sprinting,
            Action::SelectHotbar(key) => {
                // The client stops eating, and does not say so.
                let is_switch = core::mem::replace(&mut player.record.selected, key) != key;
                player.body.eating.take_if(|(hand, ..)| is_switch && *hand == Hand::Main);
            }
            Action::Fly(is_flying) => player.body.is_flying = is_flying && player.is_creative(),
            Action::CloseWindow(window) => {
                // A newer one may be on its way to the client, which must then be told to close it.
                player.windows.shown.take_if(|shown| *shown == window);
                self.close_window(id);
            }
            _ if player.is_dead() => {}
            Action::Move { to, facing, on_ground } => self.move_player(id, to, facing, on_ground),
            Action::MoveNowhere => player.unsynced |= Unsynced::POSITION,
            Action::StartDigging(pos) => self.start_digging(id, pos),
            Action::FinishDigging(pos) => self.dig(id, pos),
            Action::UseOnBlock { hand, pos, touch } => self.use_on_block(id, hand, pos, touch),
            Action::UseItem(hand, gaze) => self.use_aimed(id, hand, gaze),
            Action::StopUsingItem => player.body.eating = None,
            Action::SwapHands => player.swap(player.slot_of(Hand::Main), OFF_HAND),
            Action::Throw { all } => _ = self.throw_held(id, all),
            Action::Click(click) => _ = self.click(id, &click),
            Action::Conjure(wish) => _ = self.conjure(id, wish),
            Action::Swing(hand) => self.effects.push(Effect::Swing(Entity::Player(id), hand)),
            Action::Attack(target) => _ = self.attack(id, target),
            Action::UseOnEntity(target, hand) => _ = self.use_on_mob(id, target, hand),
            Action::Nothing => {}
        }
        self.save_if_urgent();
    }

    fn move_player(
        &mut self,
        id: PlayerId,
        to: Option<EntityPos>,
        facing: Option<Rotation>,
        on_ground: bool,
    ) {
        let Some(player) = self.player_mut(id) else { return };
        let (from, to) = (player.record.pos, to.unwrap_or(player.record.pos));
        if !is_habitable(to) {
            player.unsynced |= Unsynced::POSITION;
            return;
        }
        player.unsaved |= to != from;
        player.record.pos = to;
        player.record.rotation = facing.unwrap_or(player.record.rotation);
        player.on_ground = on_ground;
        if to.block().chunk() != from.block().chunk() {
            self.sights.arrived(Entity::Player(id), self.players_end);
        }
        self.feel_move(id, from);
    }

    /// False if nobody can be at that place.
    pub fn teleport(&mut self, id: PlayerId, dimension: Dimension, pos: EntityPos) -> bool {
        let Some(player) = self.player_mut(id).filter(|_| is_habitable(pos)) else { return false };
        let changes_world =
            core::mem::replace(&mut player.record.dimension, dimension) != dimension;
        player.unsynced |= if changes_world { Unsynced::EVERYTHING } else { Unsynced::POSITION };
        (player.record.pos, player.body.fallen, player.unsaved) = (pos, 0, true);
        self.sights.arrived(Entity::Player(id), self.players_end);
        if changes_world {
            self.sights.moved(Entity::Player(id), Sight::LOST, self.players_end);
            self.close_window(id);
        }
        true
    }

    pub fn set_game_mode(&mut self, id: PlayerId, mode: GameMode) {
        let Some(player) = self.player_mut(id) else { return };
        // The way that they came down may have been flown.
        if player.is_creative() {
            player.body.fallen = 0;
        }
        (player.record.game_mode, player.unsaved) = (mode, true);
        player.body.is_flying &= player.is_creative();
        player.unsynced |= Unsynced::GAME_MODE;
        self.sights.relist(id, self.players_end);
    }
}
