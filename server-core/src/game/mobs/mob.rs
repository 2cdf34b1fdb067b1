//! One mob, in sixteen bytes, and what each kind is like.

use core::ops::RangeInclusive;

use tinore_schemas::admin::{MobKind, Mood};
use tinore_schemas::{BlockPos, ChunkKey, Dimension, EntityPos, Item, Rotation};

use crate::data::items;
use crate::wire::{Looks, Pose};

/// Mobs walk from the middle of one block to the middle of the next, in sixteenths.
pub(super) const GRID: u8 = 16;
const UNITS_PER_STEP: i32 = EntityPos::UNIT as i32 / GRID as i32;

pub(super) struct Species {
    pub health: u8,
    pub loot: &'static [(Item, RangeInclusive<u8>)],
}

pub(super) fn species(kind: MobKind) -> Species {
    let (health, loot): (_, &[_]) = match kind {
        MobKind::Chicken => (4, const { &[(items::CHICKEN, 1..=1), (items::FEATHER, 0..=2)] }),
        MobKind::Cow => (10, const { &[(items::BEEF, 1..=3), (items::LEATHER, 0..=2)] }),
        MobKind::Pig => (10, const { &[(items::PORKCHOP, 1..=3)] }),
        MobKind::Sheep => (8, const { &[(items::MUTTON, 1..=2), (items::WHITE_WOOL, 1..=1)] }),
        MobKind::Zombie => (20, const { &[(items::ROTTEN_FLESH, 0..=2)] }),
    };
    Species { health, loot }
}

/// One of the eight compass directions, from south in the order of rising yaw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(u8);

impl Heading {
    const STEPS: [(i32, i32); 8] =
        [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)];

    pub fn of_yaw(yaw: u8) -> Self {
        Self(Rotation { yaw, pitch: 0 }.octant())
    }

    pub fn between(from: EntityPos, to: EntityPos) -> Self {
        let (dx, dz) = (to.x - from.x, to.z - from.z);
        let sign = |along: i64, across: i64| {
            if along.abs() * 2 > across.abs() { along.signum() as i32 } else { 0 }
        };
        let step = (sign(dx, dz), sign(dz, dx));
        Self(Self::STEPS.iter().position(|&other| other == step).unwrap_or(0) as u8)
    }

    pub fn turned(self, eighths: i8) -> Self {
        Self(self.0.wrapping_add_signed(eighths) % 8)
    }

    pub fn step(self) -> (i32, i32) {
        Self::STEPS[usize::from(self.0) % 8]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mob {
    /// In sixteenths of a block.
    x: i32,
    z: i32,
    /// In whole blocks.
    y: i16,
    kind: MobKind,
    mood: Mood,
    /// From the low bit: health 5, steps left in this mood 6, heading 3, sixteenths left to the
    /// next block 5, the last stride 4, the last rise 3, dimension 2, sheared 1, burning 1.
    bits: u32,
}

const _: () = assert!(size_of::<Option<Mob>>() == 16);

/// A place in [`Mob::bits`]: the lowest bit, and how many.
type Field = (u32, u32);

const HEALTH: Field = (0, 5);
const PATIENCE: Field = (5, 6);
const HEADING: Field = (11, 3);
const TO_GO: Field = (14, 5);
const STRIDE: Field = (19, 4);
const RISE: Field = (23, 3);
const DIMENSION: Field = (26, 2);
const SHEARED: Field = (28, 1);
const BURNING: Field = (29, 1);
/// Added to a rise, which may be negative.
const RISE_BIAS: i8 = 4;

impl Mob {
    pub(super) fn new(
        kind: MobKind,
        dimension: Dimension,
        feet: BlockPos,
        heading: Heading,
    ) -> Self {
        let middle = |block: i32| block * i32::from(GRID) + i32::from(GRID / 2);
        let (x, y, z) = (middle(feet.x), feet.y as i16, middle(feet.z));
        let mut mob = Self { x, y, z, kind, mood: Mood::Resting, bits: 0 };
        mob.set(DIMENSION, dimension as u8);
        mob.set_health(species(kind).health);
        mob.face(heading);
        mob
    }

    fn get(&self, (shift, width): Field) -> u8 {
        (self.bits >> shift & ((1 << width) - 1)) as u8
    }

    fn set(&mut self, (shift, width): Field, value: u8) {
        let mask = ((1 << width) - 1) << shift;
        self.bits = self.bits & !mask | u32::from(value) << shift & mask;
    }

    pub fn kind(&self) -> MobKind {
        self.kind
    }

    pub fn is_hostile(&self) -> bool {
        self.kind == MobKind::Zombie
    }

    pub fn dimension(&self) -> Dimension {
        Dimension::ALL[usize::from(self.get(DIMENSION)) % Dimension::ALL.len()]
    }

    pub fn feet(&self) -> BlockPos {
        let block = |sixteenths: i32| sixteenths.div_euclid(GRID.into());
        BlockPos::new(block(self.x), self.y.into(), block(self.z))
    }

    pub fn chunk(&self) -> ChunkKey {
        ChunkKey::new(self.dimension(), self.feet().chunk())
    }

    pub fn pose(&self) -> Pose {
        let units = |sixteenths: i32| i64::from(sixteenths) * i64::from(UNITS_PER_STEP);
        let pos = EntityPos {
            x: units(self.x),
            y: i64::from(self.y) * EntityPos::UNIT,
            z: units(self.z),
        };
        let facing = self.heading().turned(if self.mood == Mood::Reeling { 4 } else { 0 });
        Pose { pos, rotation: Rotation { yaw: facing.0 * 32, pitch: 0 }, on_ground: true }
    }

    pub fn last_step(&self) -> [i16; 3] {
        let ((dx, dz), stride) = (self.heading().step(), i32::from(self.get(STRIDE)));
        let rise = i32::from(self.get(RISE) as i8 - RISE_BIAS) * i32::from(GRID);
        [dx * stride, rise, dz * stride].map(|sixteenths| (sixteenths * UNITS_PER_STEP) as i16)
    }

    pub fn looks(&self) -> Looks {
        let (is_burning, is_sheared) = (self.get(BURNING) != 0, self.get(SHEARED) != 0);
        Looks { health: self.get(HEALTH), is_burning, is_sheared, ..Looks::default() }
    }

    pub(super) fn set_health(&mut self, health: u8) {
        self.set(HEALTH, health);
    }

    pub(super) fn set_burning(&mut self, is_burning: bool) {
        self.set(BURNING, is_burning.into());
    }

    pub(super) fn set_sheared(&mut self, is_sheared: bool) {
        self.set(SHEARED, is_sheared.into());
    }

    pub fn mood(&self) -> Mood {
        self.mood
    }

    /// `steps` is at most 63.
    pub(super) fn set_mood(&mut self, mood: Mood, steps: u8) {
        self.mood = mood;
        self.set(PATIENCE, steps);
    }

    /// Counts a step, and returns whether the mood has run out.
    pub(super) fn tires(&mut self) -> bool {
        self.set(PATIENCE, self.get(PATIENCE).saturating_sub(1));
        self.get(PATIENCE) == 0
    }

    pub(super) fn heading(&self) -> Heading {
        Heading(self.get(HEADING))
    }

    pub(super) fn is_between_blocks(&self) -> bool {
        self.get(TO_GO) > 0
    }

    /// Only in the middle of a block.
    pub(super) fn face(&mut self, heading: Heading) {
        self.set(HEADING, heading.0);
        self.advance(0, 0);
    }

    pub(super) fn set_out(&mut self, heading: Heading) {
        self.set(HEADING, heading.0);
        self.set(TO_GO, GRID);
    }

    /// Goes up to `stride` sixteenths towards the next block, and `rise` blocks up.
    pub(super) fn advance(&mut self, stride: u8, rise: i8) {
        let ((dx, dz), stride) = (self.heading().step(), stride.min(self.get(TO_GO)));
        self.x += dx * i32::from(stride);
        self.z += dz * i32::from(stride);
        self.y += i16::from(rise);
        self.set(TO_GO, self.get(TO_GO) - stride);
        self.set(STRIDE, stride);
        self.set(RISE, (rise + RISE_BIAS) as u8);
    }
}
