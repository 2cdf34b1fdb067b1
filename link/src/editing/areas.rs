//! Patches that are worked out from what a box holds.

use std::ops::RangeInclusive;

use tinore_core::world::Limits;
use tinore_schemas::admin::Refusal;
use tinore_schemas::{BlockBox, BlockPos, BlockState, ContainerRecord, Dimension};

use super::patch::{Patch, Place, Survey, replaces};
use crate::{Client, LinkError, Phase, Snapshot};

/// Blocks of terrain between two reports of progress.
const REPORT_EVERY: u64 = 4096;

impl Client {
    /// Fails if the box is more than one fill may cover.
    pub fn check_volume(&mut self, area: BlockBox) -> Result<(), LinkError> {
        let limit = Limits::of(self.info()?.profile).fill_volume;
        if !area.is_in_world() {
            Err(LinkError::Refused(Refusal::OutsideWorld))
        } else if area.volume() > limit {
            Err(LinkError::Refused(Refusal::TooLarge { limit }))
        } else {
            Ok(())
        }
    }

    /// Turns each block of the box that is one of `old`, changed or generated, into `new`.
    pub fn plan_replacing(
        &mut self,
        dimension: Dimension,
        area: BlockBox,
        old: &RangeInclusive<BlockState>,
        new: BlockState,
    ) -> Result<Patch, LinkError> {
        self.check_volume(area)?;
        let (survey, mut patch) = (Survey::of(self, &[(dimension, area)])?, Patch::default());
        let BlockBox { min, max } = area;
        for y in min.y..=max.y {
            for z in min.z..=max.z {
                for place in (min.x..=max.x).map(|x| (dimension, BlockPos::new(x, y, z))) {
                    let block = survey.block(self, place)?;
                    if block != new && old.contains(&block) {
                        patch.set(place, new);
                    }
                }
            }
            let layers = |y: i32| u64::from(y.abs_diff(min.y)) + 1;
            self.report(Phase::Reading, layers(y), layers(max.y));
        }
        Ok(patch)
    }

    /// Turns the changes in the box, or those that are one of `only`, back into terrain.
    pub fn plan_removing(
        &mut self,
        dimension: Dimension,
        area: BlockBox,
        only: Option<&RangeInclusive<BlockState>>,
    ) -> Result<Patch, LinkError> {
        let is_meant = |_, state| only.is_none_or(|only| only.contains(&state));
        self.plan_removing_where(&[(dimension, area)], is_meant)
    }

    /// Turns the changes in the boxes, one for each dimension, that are meant back into terrain.
    pub fn plan_removing_where(
        &mut self,
        boxes: &[(Dimension, BlockBox)],
        is_meant: impl Fn(Place, BlockState) -> bool,
    ) -> Result<Patch, LinkError> {
        let (survey, mut patch) = (Survey::of(self, boxes)?, Patch::default());
        let total = survey.found.changes.count();
        for ((place, state), done) in survey.found.blocks().zip(0..) {
            if done % REPORT_EVERY == 0 {
                self.report(Phase::Reading, done, total);
            }
            if is_meant(place, state) {
                patch.set(place, survey.terrain.at(self, place.0, place.1)?);
            }
        }
        Ok(patch)
    }

    /// Makes the box what it is in `source`, which must have this world's terrain.
    pub fn plan_copying(
        &mut self,
        source: &Snapshot,
        dimension: Dimension,
        area: BlockBox,
    ) -> Result<Patch, LinkError> {
        let (survey, mut patch) = (Survey::of(self, &[(dimension, area)])?, Patch::default());
        let is_inside = |of: Dimension, pos: BlockPos| of == dimension && area.contains(pos);
        for (of, pos, state) in source.changes.iter().filter(|it| is_inside(it.0, it.1)) {
            if survey.found.get((of, pos)) != Some(state) {
                patch.set((of, pos), state);
            }
        }
        for ((_, pos), _) in survey.found.blocks() {
            if source.changes.get(dimension, pos).is_none() {
                patch.set((dimension, pos), survey.terrain.at(self, dimension, pos)?);
            }
        }
        let places = source.containers.keys().chain(survey.found.containers.keys());
        for &place in places.filter(|it| is_inside(it.0, it.1)) {
            let block = survey.block(self, place)?;
            let is_replaced = patch.get(place).is_some_and(|new| replaces(block, new));
            let left = survey.found.containers.get(&place).filter(|_| !is_replaced);
            let wanted = source.containers.get(&place);
            if wanted != left {
                let empty = || ContainerRecord::empty(dimension, place.1);
                patch.containers.insert(place, wanted.cloned().unwrap_or_else(empty));
            }
        }
        Ok(patch)
    }
}
