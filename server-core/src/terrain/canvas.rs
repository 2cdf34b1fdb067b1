//! One section being painted, kept in the very bytes that the client will get.

use core::ops::Range;

use tinore_schemas::{BlockState, LocalChange, MIN_Y};

use super::mask::{Mask, nibble_table};
use super::palette::{Ink, Palette, stand_in};
use crate::data;

const CELLS: usize = 4096;
/// The most kinds of block that four bits a block can name.
const NARROW: usize = 16;

/// The game packs blocks from the low bits of a big-endian long, so each byte's place is mirrored.
static SPREAD: [u32; 256] = nibble_table(6, 0xF);

/// What light needs to know of one layer. A block that both dims and shades is opaque.
#[derive(Clone, Copy)]
pub(crate) struct Planes {
    pub present: Mask,
    pub dims: Mask,
    pub shades: Mask,
}

impl Planes {
    #[inline]
    pub fn opaque(&self) -> Mask {
        self.dims & self.shades
    }
}

/// Sixteen layers of a chunk, for a [`Painter`](super::Painter) to paint on.
///
/// Every `y` is a height in the world, and those outside [`Self::layers`] are ignored. Of `x` and
/// `z` the low four bits count.
// In this order the small fields are within one instruction's reach on a board.
#[repr(C)]
pub struct Canvas {
    bottom: i32,
    present: u32,
    has_stand_ins: bool,
    /// Whether ore is painted as the rock around it.
    pub(super) hides_ores: bool,
    palette: Palette,
    /// Palette indices: four bits each in the first half, or eight each once the palette is long.
    /// Like `planes`, not written while the palette has one entry.
    words: [u32; CELLS / 4],
    planes: [Planes; 16],
}

impl Canvas {
    pub(crate) const fn new() -> Self {
        Self {
            bottom: 0,
            palette: Palette::new(),
            words: [0; CELLS / 4],
            planes: [Planes { present: Mask::EMPTY, dims: Mask::EMPTY, shades: Mask::EMPTY }; 16],
            present: 0,
            has_stand_ins: false,
            hides_ores: false,
        }
    }

    /// The heights that the canvas covers.
    #[inline]
    pub fn layers(&self) -> Range<i32> {
        self.bottom..self.bottom + 16
    }

    /// Replaces every block. A section that gets nothing else costs almost nothing.
    pub fn fill(&mut self, state: BlockState) {
        self.has_stand_ins = false;
        if self.palette.len() != 1 || self.palette.guess(state).is_none() {
            self.palette.clear();
            let [present, ..] = self.add_ink(state).planes();
            self.present = present & CELLS as u32;
        }
    }

    /// Sets the given columns of one layer.
    #[inline]
    pub fn paint(&mut self, y: i32, columns: &Mask, state: BlockState) {
        if self.layers().contains(&y) && !columns.is_empty() {
            self.paint_layer((y - self.bottom) as usize, columns, state);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, x: i32, y: i32, z: i32, state: BlockState) {
        if self.layers().contains(&y) {
            let ink = self.ink(state);
            self.put(((y - self.bottom) << 8 | (z & 15) << 4 | x & 15) as usize, ink);
        }
    }

    /// One section as a painter makes it, to be read back. `None` if it holds stand-ins.
    pub fn painted(painter: &dyn super::Painter, section: usize) -> Option<Self> {
        let mut canvas = Self::new();
        canvas.start(section);
        painter.paint(&mut canvas);
        (!canvas.has_stand_ins).then_some(canvas)
    }

    /// Whether nothing but air has been painted.
    pub fn is_empty(&self) -> bool {
        self.present == 0
    }

    /// The block at a place, of whose coordinates the low four bits count.
    #[inline]
    pub fn get(&self, x: i32, y: i32, z: i32) -> BlockState {
        let bits = match self.palette.len() {
            0..=1 => 0,
            2..=NARROW => 4,
            _ => 8,
        };
        let mirrored = (((y & 15) << 8 | (z & 15) << 4 | x & 15) as usize * bits) ^ 56;
        let index = self.words[mirrored / 32] >> (mirrored % 32) & ((1 << bits) - 1);
        self.palette().get(index as usize).copied().unwrap_or(BlockState::AIR)
    }

    /// Starts on a section, as air.
    pub(crate) fn start(&mut self, section: usize) {
        self.bottom = MIN_Y + 16 * section as i32;
        self.fill(BlockState::AIR);
    }

    /// Applies changes, with stand-ins for those that are `late`. Returns whether any were.
    pub(crate) fn apply(&mut self, changes: &[LocalChange], late: fn(BlockState) -> bool) -> bool {
        let mut any_late = false;
        let mut changes = changes.iter();
        let mut next = changes.next();
        // Builders lay blocks side by side, so those of a kind in a pair of rows go together.
        while let Some(first) = next {
            let (state, cell) = (first.state(), first.at().index());
            let mut bits = 1 << (cell % 32);
            next = changes.find(|change| {
                let other = change.at().index();
                let belongs = change.state() == state && other / 32 == cell / 32;
                if belongs {
                    bits |= 1 << (other % 32);
                }
                !belongs
            });
            let is_late = late(state);
            any_late |= is_late;
            let ink = self.ink(if is_late { stand_in(state) } else { state });
            if bits == 1 << (cell % 32) {
                self.put(cell as usize, ink);
            } else {
                self.paint_pairs(cell as usize / 32, &[bits], ink);
            }
        }
        any_late
    }

    /// Whether a block was painted as its stand-in since the last call, because the palette was
    /// full or because the client draws it only once it has seen it placed.
    pub(crate) fn take_stand_ins(&mut self) -> bool {
        core::mem::take(&mut self.has_stand_ins)
    }

    pub(crate) fn palette(&self) -> &[BlockState] {
        self.palette.states()
    }

    /// How many blocks are not air.
    pub(crate) fn present(&self) -> u16 {
        self.present as u16
    }

    /// How many blocks hold water or lava.
    pub(crate) fn fluids(&self) -> u16 {
        let palette = self.palette();
        let mut fluids = (0..).zip(palette).filter(|(_, state)| data::holds_fluid(**state));
        let count = match palette.len() {
            ..=1 => fluids.next().map_or(0, |_| CELLS),
            2..=NARROW => fluids.map(|(index, _)| self.count_narrow(index)).sum(),
            _ => {
                let mut is_fluid = [false; 256];
                fluids.for_each(|(index, _)| is_fluid[index as usize % 256] = true);
                let indices = self.words.iter().flat_map(|word| word.to_le_bytes());
                indices.filter(|&index| is_fluid[usize::from(index)]).count()
            }
        };
        count as u16
    }

    /// How many cells have this index, at four bits a block. It compares eight at once.
    fn count_narrow(&self, index: u32) -> usize {
        const LOW_BITS: u32 = 0x1111_1111;
        let others = self.words[..CELLS / 8].as_chunks::<8>().0.iter().map(|words| {
            let nibbles = words.iter().fold(0, |sums, word| {
                let differs = word ^ (index * LOW_BITS);
                let differs = differs | differs >> 2;
                sums + ((differs | differs >> 1) & LOW_BITS)
            });
            let bytes = (nibbles & 0x0F0F_0F0F) + (nibbles >> 4 & 0x0F0F_0F0F);
            bytes.wrapping_mul(0x0101_0101) as usize >> 24
        });
        CELLS - others.sum::<usize>()
    }

    /// The longs of the game's packed array, each as two little-endian words of its bytes.
    pub(crate) fn longs(&mut self) -> &mut [[u32; 2]] {
        let words = match self.palette.len() {
            1 => 0,
            ..=NARROW => CELLS / 8,
            _ => CELLS / 4,
        };
        self.words[..words].as_chunks_mut().0
    }

    /// Lends the memory of the blocks, once they have been sent.
    pub(crate) fn spare_rows(&mut self) -> &mut [[u32; 2]; 256] {
        &mut self.words.as_chunks_mut().0.as_chunks_mut().0[0]
    }

    /// Whether sky light passes through the whole section untouched.
    pub(crate) fn is_all_clear(&self) -> bool {
        self.palette.len() == 1 && matches!(self.palette.ink(0).planes(), [_, 0, 0])
    }

    /// The layers from the bottom up.
    pub(crate) fn planes(&mut self) -> &[Planes; 16] {
        if self.palette.len() == 1 {
            self.fill_planes();
        }
        &self.planes
    }

    fn fill_planes(&mut self) {
        let [present, dims, shades] = self.palette.ink(0).planes().map(|word| Mask([word; 8]));
        self.planes.fill(Planes { present, dims, shades });
    }

    /// Good until the next [`Self::fill`].
    #[inline(always)]
    pub(super) fn ink(&mut self, state: BlockState) -> Ink {
        self.palette.guess(state).unwrap_or_else(|| self.add_ink(state))
    }

    #[inline(never)]
    fn add_ink(&mut self, state: BlockState) -> Ink {
        if self.hides_ores
            && let Some(rock) = super::rock_around(state)
        {
            return self.ink(rock);
        }
        // A full palette is not searched: thousands of different blocks would stall a board.
        if data::needs_block_entity(state) || !self.palette.has_room_for(state) {
            self.has_stand_ins = true;
            return self.ink(stand_in(state));
        }
        if let Some(ink) = self.palette.find(state) {
            return ink;
        }
        match self.palette.len() {
            1 => {
                let layers = &mut self.words.as_chunks_mut::<32>().0[..16];
                // A known zero would become `memset`, which takes a board three times as long.
                layers.fill([core::hint::black_box(0); 32]);
                self.fill_planes();
            }
            NARROW => self.widen(),
            _ => {}
        }
        self.palette.push(state)
    }

    /// Goes from four bits a block to eight, from the end so as not to overwrite what is unread.
    fn widen(&mut self) {
        let bytes_of = |nibbles: u32| {
            let pairs = (nibbles & 0xFF) | (nibbles & 0xFF00) << 8;
            (pairs >> 4 & 0x000F_000F) | (pairs & 0x000F_000F) << 8
        };
        for row in (0..CELLS / 16).rev() {
            let (east, west) = (self.words[2 * row], self.words[2 * row + 1]);
            let wide = [west, west >> 16, east, east >> 16].map(bytes_of);
            self.words[4 * row..][..4].copy_from_slice(&wide);
        }
    }

    /// Sets the cell `256 * y + 16 * z + x`, of which the low twelve bits count.
    #[inline(always)]
    pub(super) fn put(&mut self, cell: usize, ink: Ink) {
        match self.palette.len() {
            2..=NARROW => self.put_packed::<4>(cell, ink),
            1 => {}
            _ => self.put_wide(cell, ink),
        }
    }

    #[inline(never)]
    fn put_wide(&mut self, cell: usize, ink: Ink) {
        self.put_packed::<8>(cell, ink);
    }

    #[inline(always)]
    fn put_packed<const BITS: usize>(&mut self, cell: usize, ink: Ink) {
        let cell = cell % CELLS;
        let mirrored = (cell * BITS) ^ 56;
        let (word, shift) = (&mut self.words[mirrored / 32], mirrored % 32);
        let old = *word >> shift & ((1 << BITS) - 1);
        *word ^= (old ^ u32::from(ink.index)) << shift;
        if let Some([present, dims, shades]) = self.palette.ink(old as u8).differences(ink) {
            let (planes, word, bit) = (&mut self.planes[cell / 256], cell / 32 % 8, cell % 32);
            planes.dims.0[word] ^= u32::from(dims) << bit;
            planes.shades.0[word] ^= u32::from(shades) << bit;
            planes.present.0[word] ^= u32::from(present) << bit;
            self.count(present.into(), ink);
        }
    }

    #[inline(never)]
    fn paint_layer(&mut self, layer: usize, columns: &Mask, state: BlockState) {
        let ink = self.ink(state);
        self.paint_pairs(layer % 16 * 8, &columns.0, ink);
    }

    /// Paints consecutive pairs of rows, a word of a mask to each.
    #[inline(always)]
    fn paint_pairs<const N: usize>(&mut self, first: usize, masks: &[u32; N], ink: Ink) {
        let first = first % (CELLS / 32);
        if !(2..=NARROW).contains(&self.palette.len()) {
            return self.paint_cell_by_cell(32 * first, masks, ink);
        }
        let (nibbles, [present, dims, shades]) = (u32::from(ink.index) * 0x1111_1111, ink.planes());
        let pairs = &mut self.words.as_chunks_mut().0[first..][..N];
        let planes = &mut self.planes[first / 8];
        let mut flipped = 0;
        for index in 0..N {
            let (bits, words) = (masks[index], &mut pairs[index]);
            match bits {
                0 => continue,
                u32::MAX => *words = [nibbles; 4],
                _ => {
                    let [west, east, next_west, next_east] = bits.to_le_bytes();
                    for (word, byte) in words.iter_mut().zip([east, west, next_east, next_west]) {
                        *word ^= (*word ^ nibbles) & SPREAD[usize::from(byte)];
                    }
                }
            }
            let blend = |plane: &mut Mask, value: u32| {
                let word = &mut plane.0[(first + index) % 8];
                let flipped = (*word ^ value) & bits;
                *word ^= flipped;
                flipped
            };
            blend(&mut planes.dims, dims);
            blend(&mut planes.shades, shades);
            match blend(&mut planes.present, present) {
                0 => {}
                u32::MAX => flipped += 32,
                some => flipped += some.count_ones(),
            }
        }
        self.count(flipped, ink);
    }

    #[inline(never)]
    fn paint_cell_by_cell(&mut self, first: usize, masks: &[u32], ink: Ink) {
        for (first, mut bits) in (first..).step_by(32).zip(masks.iter().copied()) {
            while bits != 0 {
                self.put(first + bits.trailing_zeros() as usize, ink);
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, flipped: u32, ink: Ink) {
        match ink.planes() {
            [0, ..] => self.present -= flipped,
            _ => self.present += flipped,
        }
    }
}
