//! Breaking blocks: by a player, who has to take the time, or by nature.

use heapless::Vec;
use tinore_schemas::{BlockPos, BlockState, Item, ItemStack};

use super::{Edit, Refused, Site};
use crate::Platform;
use crate::data::values::{HEAD, UPPER};
use crate::data::{self, Drops, Kind, Mining, Property, State, Tool, blocks, items};
use crate::game::{Effect, Game, PlayerId};
use crate::store::StoreError;
use crate::wire::{Face, Hand};

/// How long before its message arrived a dig may have begun. No two digs share any time, so this
/// forgives lag without making a run of digs any faster.
const LAG_MS: u64 = 1000;
/// Of each tick's 50 ms, how many the server insists on; vanilla asks for as many.
const MS_PER_TICK: u64 = 35;
/// For a dig that yields nothing. Bots believe that any wooden tool doubles their speed on ores.
const MS_PER_FRUITLESS_TICK: u64 = 24;
/// In thousandths.
const EXHAUSTION: u16 = 5;

#[derive(Default)]
pub(crate) struct Digging {
    target: Option<BlockPos>,
    /// The earliest uptime at which the dig can have begun.
    since_ms: u64,
}

/// The edits that remove a block, and what it drops.
struct Breakage {
    edits: Vec<Edit, 2>,
    drops: Drops,
}

impl<P: Platform> Game<P> {
    /// A client reports no end of digging for a block that breaks at the first touch.
    pub(in crate::game) fn start_digging(&mut self, id: PlayerId, pos: BlockPos) {
        let (now, target) = (self.uptime_ms(), self.within_reach(id, pos));
        let Some(player) = self.player_mut(id) else { return };
        let since_ms = player.digging.since_ms.max(now.saturating_sub(LAG_MS));
        player.digging = Digging { target: Some(pos), since_ms };
        let item = player.held(Hand::Main).item;
        if player.is_creative()
            || target.is_ok_and(|(_, state)| {
                !state.block().is_unbreakable() && Mining::of(state.block(), item).ticks == 0
            })
        {
            self.dig(id, pos);
        }
    }

    pub(in crate::game) fn dig(&mut self, id: PlayerId, pos: BlockPos) {
        if let Err(refused) = self.try_dig(id, pos) {
            self.refuse(id, refused, &[pos]);
        }
    }

    fn try_dig(&mut self, id: PlayerId, pos: BlockPos) -> Result<(), Refused> {
        let (now, (site, state)) = (self.uptime_ms(), self.within_reach(id, pos)?);
        let player = self.player_mut(id).ok_or(None)?;
        let is_begun = player.digging.target.take() == Some(pos);
        if !is_begun || state.block().is_air() || matches!(state.kind(), Kind::Water | Kind::Lava) {
            return Err(None);
        }
        let (item, is_creative) = (player.held(Hand::Main).item, player.is_creative());
        if is_creative && Tool::of(item) == Some(Tool::Sword) {
            return Err(None);
        }
        let mining = Mining::of(state.block(), item);
        if !is_creative {
            let pace = if mining.harvests { MS_PER_TICK } else { MS_PER_FRUITLESS_TICK };
            let end_ms = player.digging.since_ms + u64::from(mining.ticks) * pace;
            if now < end_ms || state.block().is_unbreakable() {
                return Err(None);
            }
            player.digging.since_ms = end_ms;
        }

        let tool = (mining.harvests && !is_creative).then_some(item);
        let Breakage { edits, drops } = self.breakage(site, state, tool);
        let harvest = self.harvest(id, pos, &drops)?;
        self.edit_as(id, &edits)?;
        self.deliver(harvest);
        self.effects.push(Effect::Break { by: id, pos, state });
        let player = self.player_mut(id).ok_or(None)?;
        player.wear(Hand::Main, mining.wear);
        player.exhaust(EXHAUSTION);
        Ok(())
    }

    /// As [`Self::try_knock_off`], for nature, which tries again when the ground has room.
    pub(in crate::game) fn knock_off(
        &mut self,
        by: Option<PlayerId>,
        site: Site,
        replacement: Option<BlockState>,
    ) -> Result<(), StoreError> {
        self.try_knock_off(by, site, replacement)?.then_some(()).ok_or(StoreError::Busy)
    }

    /// Breaks a block with no tool, and leaves its drops on the ground. If the ground has no room
    /// for them, the block stays and this returns false.
    pub(super) fn try_knock_off(
        &mut self,
        by: Option<PlayerId>,
        site: Site,
        replacement: Option<BlockState>,
    ) -> Result<bool, StoreError> {
        let state = self.state_at(site);
        let Breakage { mut edits, drops } = self.breakage(site, state, Some(items::AIR));
        if !self.can_drop(drops.len()) {
            return Ok(false);
        }
        edits[0].1 = replacement.unwrap_or(edits[0].1);
        self.edit(by, &edits)?;
        drops.into_iter().for_each(|stack| _ = self.drop_item(site.dimension, site.pos, stack));
        Ok(true)
    }

    /// With no `tool`, nothing drops.
    fn breakage(&mut self, site: Site, state: BlockState, tool: Option<Item>) -> Breakage {
        let other = self.other_half(site, state);
        let mut edits = Vec::from_array([(site, self.remains(site, state, tool))]);
        edits.extend(other.map(|(site, state)| (site, self.remains(site, state, tool))));
        // Half a door is worth nothing, or two halves would make two doors.
        let is_stray =
            other.is_none() && (state.is(Property::Half, UPPER) || state.is(Property::Part, HEAD));
        let tool = tool.filter(|&tool| !is_stray && Mining::of(state.block(), tool).harvests);
        let roll = |sides| self.nature.roll(sides);
        let mut drops = tool.map(|tool| data::drops(state, tool, roll)).unwrap_or_default();
        if tool.is_some() && super::growing::is_full_composter(state) {
            drops.extend([ItemStack::new(items::BONE_MEAL, 1)]);
        }
        Breakage { edits, drops }
    }

    fn remains(&mut self, site: Site, state: BlockState, tool: Option<Item>) -> BlockState {
        let melts = state == blocks::ICE
            && tool.is_some()
            && !self.state_at(site.beside(Face::Down)).block().is_air();
        if melts || state.is_wet() { blocks::WATER } else { BlockState::AIR }
    }
}
