//! The fields whose layout differs between versions, each with both of its forms.

use tinore_schemas::{BlockPos, Dimension, Ticks};

use super::outbound::dimension_name;
use super::writer::Writer;

/// Which form of each a version has. All are false in the oldest.
#[derive(Clone, Copy)]
pub(super) struct Layouts {
    /// A velocity is 15 bits an axis with a shared scale, and precedes a new entity's angles.
    pub has_compact_velocity: bool,
    /// The world's spawn point names its dimension, and has a pitch.
    pub has_global_spawn: bool,
    /// The time of day is that of one in a list of clocks.
    pub has_world_clocks: bool,
    /// A chunk section counts its fluids after its blocks.
    pub has_fluid_count: bool,
    /// An attack is a packet of its own, and no longer one way to use an entity.
    pub has_attack_packet: bool,
}

impl Writer<'_> {
    /// In thousandths of a block a tick. More than three blocks a tick is sent as three.
    pub(super) fn velocity(&mut self, layouts: Layouts, thousandths: [i16; 3]) -> &mut Self {
        /// Stands for no movement. Zero and twice this stand for the scale, either way.
        const MIDDLE: i32 = 16_383;
        let axes = thousandths.map(|axis| axis.clamp(-3000, 3000));
        if !layouts.has_compact_velocity {
            return axes.into_iter().fold(self, |w, axis| w.i16(axis * 8));
        }
        let scale = axes.into_iter().fold(0, |most, axis| axis.unsigned_abs().max(most));
        let scale = scale.div_ceil(1000);
        if scale == 0 {
            return self.u8(0);
        }
        let [x, y, z] =
            axes.map(|axis| (MIDDLE + i32::from(axis) * MIDDLE / (1000 * i32::from(scale))) as u64);
        let bits = u64::from(scale) | x << 3 | y << 18 | z << 33;
        self.u8(bits as u8).u8((bits >> 8) as u8).i32((bits >> 16) as i32)
    }

    pub(super) fn spawn_point(&mut self, layouts: Layouts, pos: BlockPos) -> &mut Self {
        let (yaw, pitch) = (0.0, 0.0);
        if layouts.has_global_spawn {
            dimension_name(self, Dimension::Overworld).block_pos(pos).f32(yaw).f32(pitch)
        } else {
            self.block_pos(pos).f32(yaw)
        }
    }

    pub(super) fn day_time(&mut self, layouts: Layouts, time: Ticks) -> &mut Self {
        if layouts.has_world_clocks {
            let (clocks, overworld_clock, part_of_a_tick, rate) = (1, 0, 0.0, 1.0);
            self.varint(clocks).varint(overworld_clock).varlong(time.0);
            self.f32(part_of_a_tick).f32(rate)
        } else {
            let sun_moves = true;
            self.u64(time.0).bool(sun_moves)
        }
    }
}
