//! The cells of one window: what is there, what the toolkit has of it, and what can be seen.

use tinore_schemas::admin::{Figure, ViewCell, ViewWindow};

/// One cell, in three bytes.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// A [`ViewCell`] with no figure leaves its top bit for [`Self::OPEN`].
    ground: [u8; 2],
    flags: Flags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u8 {
        /// The number of the figure that stands here.
        const FIGURE = 0b111;
        /// `ground` has yet to be read from the world.
        const STALE = 1 << 3;
        /// By the flood fill.
        const REACHED = 1 << 4;
        /// While figures are being placed.
        const OCCUPIED = 1 << 5;
        const SHOWN = 1 << 6;
        /// The toolkit has something else.
        const CHANGED = 1 << 7;
    }
}

impl Spot {
    /// What comes into a window: hidden from the toolkit, and not read yet.
    pub const NEW: Self = Self { ground: [0; 2], flags: Flags::STALE };
    const OPEN: u16 = 1 << 15;

    /// All that may leave the server.
    pub(super) fn cell(self) -> ViewCell {
        if !self.flags.contains(Flags::SHOWN) {
            return ViewCell::HIDDEN;
        }
        let ground = ViewCell(u16::from_le_bytes(self.ground) & !Self::OPEN);
        let figure = Figure::from_number((self.flags & Flags::FIGURE).bits());
        figure.map_or(ground, |figure| ground.with_figure(figure))
    }

    pub(super) fn is_open(self) -> bool {
        u16::from_le_bytes(self.ground) & Self::OPEN != 0
    }

    pub(super) fn is_stale(self) -> bool {
        self.flags.contains(Flags::STALE)
    }

    pub(super) fn is_changed(self) -> bool {
        self.flags.contains(Flags::CHANGED)
    }

    pub(super) fn make_stale(&mut self) {
        self.flags |= Flags::STALE;
    }

    pub(super) fn mark_sent(&mut self) {
        self.flags -= Flags::CHANGED;
    }

    pub(super) fn set_ground(&mut self, ground: ViewCell, is_open: bool) {
        let bits = ground.0 | if is_open { Self::OPEN } else { 0 };
        self.alter(|spot| spot.ground = bits.to_le_bytes());
        self.flags -= Flags::STALE;
    }

    /// The first to be placed in a cell is the one that shows.
    pub(super) fn place(&mut self, figure: Figure) {
        if !self.flags.contains(Flags::OCCUPIED) {
            self.set_figure(figure.number());
            self.flags |= Flags::OCCUPIED;
        }
    }

    /// Once the fill is done and the figures are placed.
    pub(super) fn settle(&mut self, hides_unreached: bool) {
        if !self.flags.contains(Flags::OCCUPIED) && self.flags.intersects(Flags::FIGURE) {
            self.set_figure(0);
        }
        self.flags -= Flags::OCCUPIED;
        if self.flags.contains(Flags::SHOWN) != (!hides_unreached || self.is_reached()) {
            self.flags = (self.flags ^ Flags::SHOWN) | Flags::CHANGED;
        }
    }

    fn is_reached(self) -> bool {
        self.flags.contains(Flags::REACHED)
    }

    fn set_figure(&mut self, number: u8) {
        self.alter(|spot| {
            spot.flags = (spot.flags - Flags::FIGURE) | Flags::from_bits_retain(number)
        });
    }

    /// What happens in a hidden cell is no change, so not even its place leaves the server.
    fn alter(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.cell();
        change(self);
        if self.cell() != before {
            self.flags |= Flags::CHANGED;
        }
    }
}

pub(super) fn begin_fill(window: &ViewWindow, spots: &mut [Spot]) {
    let centre = window.index_of(window.centre.x, window.centre.z);
    for (index, spot) in spots.iter_mut().enumerate() {
        spot.flags.set(Flags::REACHED, Some(index) == centre);
    }
}

/// Sweeps the window forwards and back, which needs no queue, and returns whether the fill grew.
/// It reaches walls, and goes on only from open cells.
pub(super) fn spread_fill(window: &ViewWindow, spots: &mut [Spot]) -> bool {
    let (width, mut has_grown) = (usize::from(window.width), false);
    for index in (0..spots.len()).chain((0..spots.len()).rev()) {
        if !(spots[index].is_reached() && spots[index].is_open()) {
            continue;
        }
        let column = index % width;
        let (west, east) = (index.checked_sub(1).filter(|_| column > 0), index + 1);
        let sides = [
            west,
            (column + 1 < width).then_some(east),
            index.checked_sub(width),
            Some(index + width),
        ];
        for side in sides.into_iter().flatten() {
            if let Some(spot) = spots.get_mut(side).filter(|spot| !spot.is_reached()) {
                spot.flags |= Flags::REACHED;
                has_grown = true;
            }
        }
    }
    has_grown
}
