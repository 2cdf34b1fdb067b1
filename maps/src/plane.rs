//! The plane through the world that a map's grid lies in.

use tinore_schemas::{BlockPos, Dimension, MAX_Y};

use crate::{Cut, View};

/// Maps of the Nether leave out what is above this, or they would show its roof.
const NETHER_CEILING: i32 = 68;

/// What the two coordinates of a grid mean. In an upright plane the second is minus y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plane {
    Level(i32),
    AtX(i32),
    AtZ(i32),
}

impl Plane {
    /// A slice with no cut stands at `middle_z`. A view from above lies where looking starts.
    pub fn of(view: View, cut: Cut, dimension: Dimension, middle_z: i32) -> Self {
        match (view, cut) {
            (View::Slice, Cut { x: Some(x), .. }) => Self::AtX(x),
            (View::Slice, Cut { z: Some(z), .. }) => Self::AtZ(z),
            (View::Slice, Cut { y: None, .. }) => Self::AtZ(middle_z),
            (_, Cut { y: Some(y), .. }) => Self::Level(y),
            (View::Top | View::Iso, _) if dimension == Dimension::TheNether => {
                Self::Level(NETHER_CEILING)
            }
            _ => Self::Level(MAX_Y),
        }
    }

    /// In a view from above, the y at which looking starts.
    pub fn ceiling(self) -> i32 {
        self.block([0, 0]).y
    }

    pub fn block(self, [across, down]: [i32; 2]) -> BlockPos {
        match self {
            Self::Level(y) => BlockPos::new(across, y, down),
            Self::AtX(x) => BlockPos::new(x, -down, across),
            Self::AtZ(z) => BlockPos::new(across, -down, z),
        }
    }

    /// Where a block appears. An upright plane shows what is within a chunk's width of it.
    pub fn place(self, pos: BlockPos) -> Option<[i32; 2]> {
        match self {
            Self::Level(_) => Some([pos.x, pos.z]),
            Self::AtX(x) => (x.abs_diff(pos.x) <= 16).then_some([pos.z, -pos.y]),
            Self::AtZ(z) => (z.abs_diff(pos.z) <= 16).then_some([pos.x, -pos.y]),
        }
    }
}
