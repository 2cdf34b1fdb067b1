//! The follow view: a window of cells around one player, sent as differences from the last frame.

mod replica;
mod runs;

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

pub use self::replica::{FrameLost, Replica};
pub use self::runs::{pack_cells, packed_len};
use super::MobKind;
use crate::changes::as_bytes;
use crate::{BlockPos, Dimension, PlayerName};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ViewMode {
    /// The highest block of each column; in the Nether, the highest up to about the player's head.
    #[default]
    Above,
    /// The player's own level, as far as they could see if they could look around corners.
    Sight,
}

/// A server that has no room for so many cells cuts a smaller window.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct ViewRequest {
    pub name: PlayerName,
    pub mode: ViewMode,
    pub width: u8,
    pub height: u8,
}

/// What a frame shows. Cells are in rows from the north, each from the west.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct ViewWindow {
    pub mode: ViewMode,
    pub width: u8,
    pub height: u8,
    pub dimension: Dimension,
    /// The player's feet, which a jump does not move.
    pub centre: BlockPos,
    /// As [`Rotation::octant`](crate::Rotation::octant) gives it.
    pub facing: u8,
}

impl ViewWindow {
    /// The most cells that any server puts in a window.
    pub const MAX_CELLS: usize = 160 * 80;

    pub fn cell_count(&self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The north-west cell, at the player's level.
    pub fn corner(&self) -> BlockPos {
        self.centre.offset(-i32::from(self.width / 2), 0, -i32::from(self.height / 2))
    }

    /// The cell of a column, if it is in the window.
    pub fn index_of(&self, x: i32, z: i32) -> Option<usize> {
        let corner = self.corner();
        let column = u8::try_from(x.wrapping_sub(corner.x)).ok().filter(|&it| it < self.width)?;
        let row = u8::try_from(z.wrapping_sub(corner.z)).ok().filter(|&it| it < self.height)?;
        Some(usize::from(row) * usize::from(self.width) + usize::from(column))
    }

    /// Where a cell is, at the player's level.
    pub fn place_of(&self, index: usize) -> BlockPos {
        let width = usize::from(self.width.max(1));
        self.corner().offset((index % width) as i32, 0, (index / width) as i32)
    }

    /// Moves the cells as the window moves by `dx` and `dz`, and blanks those that come into it.
    pub fn shift<T: Copy>(&self, cells: &mut [T], dx: i32, dz: i32, blank: T) {
        let (width, height) = (i32::from(self.width), i32::from(self.height));
        if dx.unsigned_abs() >= width.unsigned_abs() || dz.unsigned_abs() >= height.unsigned_abs() {
            return cells.fill(blank);
        }
        match dz * width + dx {
            0 => return,
            by @ 1.. => cells.copy_within(by as usize.., 0),
            by => cells.copy_within(..cells.len() - -by as usize, -by as usize),
        }
        let new_columns = if dx > 0 { width - dx..width } else { 0..-dx };
        for (z, row) in (dz..).zip(cells.chunks_mut(width as usize)) {
            let new = if (0..height).contains(&z) { new_columns.clone() } else { 0..width };
            row[new.start as usize..new.end as usize].fill(blank);
        }
    }
}

/// Somebody who stands in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Player,
    Mob(MobKind),
}

impl Figure {
    /// From 1 to 7, so that three bits hold a figure or none.
    pub fn number(self) -> u8 {
        match self {
            Self::Player => 1,
            Self::Mob(kind) => 2 + kind as u8,
        }
    }

    pub fn from_number(number: u8) -> Option<Self> {
        match number.checked_sub(2) {
            Some(kind) => MobKind::ALL.get(usize::from(kind)).copied().map(Self::Mob),
            None => (number == 1).then_some(Self::Player),
        }
    }
}

const _: () = assert!(MobKind::ALL.len() + 1 < 8);

/// A block's place in the registry of 1.21.8 in the low 11 bits. Above them is the low four bits
/// of its height, which no move of the window changes; or 16 plus the number of a figure on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewCell(pub u16);

impl ViewCell {
    pub const HIDDEN: Self = Self(u16::MAX);
    const BLOCK_BITS: u32 = 11;
    const HEIGHTS: u8 = 16;

    pub fn new(block: usize, y: i32) -> Self {
        Self::with_top(block, y.rem_euclid(Self::HEIGHTS.into()) as u8)
    }

    pub fn with_figure(self, figure: Figure) -> Self {
        self.block().map_or(self, |block| Self::with_top(block, Self::HEIGHTS + figure.number()))
    }

    fn with_top(block: usize, top: u8) -> Self {
        Self(u16::from(top) << Self::BLOCK_BITS | (block as u16 % (1 << Self::BLOCK_BITS)))
    }

    fn top(self) -> u8 {
        (self.0 >> Self::BLOCK_BITS) as u8
    }

    pub fn block(self) -> Option<usize> {
        (self != Self::HIDDEN).then_some(usize::from(self.0 % (1 << Self::BLOCK_BITS)))
    }

    pub fn figure(self) -> Option<Figure> {
        Figure::from_number(self.top().checked_sub(Self::HEIGHTS)?)
    }

    /// The block's height, if it is known to be within eight of `near`.
    pub fn height(self, near: i32) -> Option<i32> {
        let (top, heights) = (i32::from(self.top()), i32::from(Self::HEIGHTS));
        let lowest = near - heights / 2;
        (top < heights).then(|| lowest + (top - lowest).rem_euclid(heights))
    }
}

/// What a part's cells are laid over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ViewBase {
    /// A window in which all is hidden.
    Whole(ViewWindow),
    /// The last frame, moved. What comes into the window is hidden.
    Step { dx: i8, dy: i8, dz: i8, facing: u8 },
    /// The part before, of a frame that is too long for one message.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct ViewPart<'a> {
    /// Counts from 0 at each request to follow, and wraps.
    pub number: u16,
    pub base: ViewBase,
    /// As [`pack_cells`] writes them.
    #[serde(serialize_with = "as_bytes")]
    #[postcard(schema = _)]
    pub cells: &'a [u8],
    pub ends_frame: bool,
}

/// Why no more frames come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
pub enum ViewEnd {
    #[error("the player is not online")]
    Offline,
    #[error("another dashboard took the server's room for a view")]
    TakenOver,
}
