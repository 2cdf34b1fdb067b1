//! Who is online: joining, leaving, and where players start.

use tinore_schemas::admin::{CloseReason, LogEvent};
use tinore_schemas::{BlockPos, Dimension, EntityPos, MAX_Y, PlayerName, PlayerRecord};

use super::inventory::HOTBAR;
use super::{Entity, Game, Happening, Player, PlayerId};
use crate::Platform;
use crate::data::{Block, Kind, State};
use crate::store::StoreError;

impl<P: Platform> Game<P> {
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(id.index())?.as_ref().filter(|player| !player.has_left)
    }

    pub fn player_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.players.get_mut(id.index())?.as_mut().filter(|player| !player.has_left)
    }

    /// Covers every online player, and perhaps some empty slots.
    pub fn player_ids(&self) -> impl Iterator<Item = PlayerId> + use<P> {
        (0..self.players_end as u16).map(PlayerId)
    }

    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.player_ids().filter_map(|id| Some((id, self.player(id)?)))
    }

    pub(super) fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players[..self.players_end].iter_mut().flatten().filter(|player| !player.has_left)
    }

    pub fn find_player(&self, name: &PlayerName) -> Option<PlayerId> {
        self.players().find(|(_, player)| player.record.name == *name).map(|(id, _)| id)
    }

    /// The record of a player, if it may be newer than the store's.
    pub fn live_record(&self, name: &PlayerName) -> Option<&PlayerRecord> {
        let players = self.players[..self.slots_to_save()].iter().flatten();
        players.map(|player| &player.record).find(|record| record.name == *name)
    }

    /// A name that is online always has a place: its own.
    pub fn has_place_for(&self, name: &PlayerName) -> bool {
        self.online < self.player_stats().max || self.find_player(name).is_some()
    }

    /// The slot must be empty, and the name offline.
    pub fn join(&mut self, id: PlayerId, name: PlayerName) -> Result<(), CloseReason> {
        // One of them may hold this slot, or a newer record of this name.
        if !self.save_leavers() {
            return Err(CloseReason::StorageBusy);
        }
        let record = self.load_or_admit(&name)?;
        let below = self.world.block_at(record.dimension, record.pos.block().offset(0, -1, 0));
        let player = self.players[id.index()].insert(Player::new(record));
        // Flight is not saved. A client that finds itself on the ground ends it.
        player.body.is_flying = player.is_creative() && !Block::of(below).is_solid();
        self.players_end = self.players_end.max(id.index() + 1);
        self.online += 1;
        self.sights.reset(id);
        self.sights.arrived(Entity::Player(id), self.players_end);
        self.close_window(id);
        self.happenings.push(Happening::Roster);
        self.log(LogEvent::Joined { name });
        Ok(())
    }

    pub fn leave(&mut self, id: PlayerId, reason: CloseReason) {
        self.rewind_fall(id);
        let Some(player) = self.player_mut(id) else { return };
        player.unsaved = true;
        let must_wait = self.save() == Err(StoreError::Busy);
        if let Some(player) = self.remove_player(id, reason).filter(|_| must_wait) {
            self.players[id.index()] = Some(Player { has_left: true, ..player });
            self.saving.has_leavers = true;
        }
    }

    pub(super) fn remove_player(&mut self, id: PlayerId, reason: CloseReason) -> Option<Player> {
        let player = self.players[id.index()].take()?;
        self.sights.vacate(Entity::Player(id), self.players_end);
        self.online -= 1;
        self.players_end = self.players().last().map_or(0, |(id, _)| id.index() + 1);
        if self.online == 0 {
            self.remove_all_mobs();
        }
        self.departures.push(player.uuid);
        self.happenings.push(Happening::Roster);
        self.log(LogEvent::Left { name: player.record.name.clone(), reason });
        Some(player)
    }

    pub(super) fn load_or_admit(&mut self, name: &PlayerName) -> Result<PlayerRecord, CloseReason> {
        let refusal = |error| match error {
            StoreError::Full => CloseReason::NoRoomForPlayer,
            StoreError::Busy => CloseReason::StorageBusy,
            _ => CloseReason::StorageFailed,
        };
        if self.world.claim_player(name).map_err(refusal)? {
            self.spoil_snapshots();
        }
        if let Some(mut record) = self.world.load_player(name).map_err(refusal)? {
            // A record may come from a backup that anyone wrote.
            record.selected %= HOTBAR.len() as u8;
            record.health = record.health.min(PlayerRecord::FULL_HEALTH);
            record.food = record.food.min(PlayerRecord::FULL_FOOD);
            if record.health == 0 || !is_habitable(record.pos) {
                self.revive(&mut record);
            }
            return Ok(record);
        }
        let mut record = PlayerRecord::newcomer(name.clone(), self.room_above(self.spawn));
        record.game_mode = self.state.settings.game_mode;
        let online = self.players.iter().flatten();
        let is_online = |name: &PlayerName| online.clone().any(|p| p.record.name == *name);
        self.world.admit_player(&record, is_online).map_err(refusal)?;
        Ok(record)
    }

    pub(super) fn is_bed(&mut self, pos: BlockPos) -> bool {
        self.world.block_at(Dimension::Overworld, pos).kind() == Kind::Bed
    }

    /// The first place in the overworld, from `feet` up, where a player fits.
    pub(super) fn room_above(&mut self, mut feet: BlockPos) -> EntityPos {
        let mut is_solid =
            |pos: BlockPos| Block::of(self.world.block_at(Dimension::Overworld, pos)).is_solid();
        while feet.y <= MAX_Y && (is_solid(feet) || is_solid(feet.offset(0, 1, 0))) {
            feet.y += 1;
        }
        EntityPos::standing_in(feet)
    }
}

/// Inside the border, and not far above the sky or below the floor.
pub(super) fn is_habitable(pos: EntityPos) -> bool {
    let border = i64::from(tinore_schemas::WORLD_BORDER) * EntityPos::UNIT;
    let heights = -4096 * EntityPos::UNIT..4096 * EntityPos::UNIT;
    [pos.x, pos.z].iter().all(|c| (-border..border).contains(c)) && heights.contains(&pos.y)
}
