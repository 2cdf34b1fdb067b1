//! Some of a window's cells, as runs of neighbours.
//!
//! A run is a varint, which is twice the cells skipped since the last run, plus one if a byte with
//! the run's length follows; then its cells, each in two bytes, low first.

use core::ops::Range;

use super::ViewCell;

const CELL_BYTES: usize = 2;
const MAX_HEAD: usize = 4;

/// The cells to send, by index; `None` for the others.
pub trait Wanted: Fn(usize) -> Option<ViewCell> {}

impl<F: Fn(usize) -> Option<ViewCell>> Wanted for F {}

fn next_run(wanted: &impl Wanted, among: Range<usize>, longest: usize) -> Option<Range<usize>> {
    let start = among.clone().find(|&index| wanted(index).is_some())?;
    let rest = (start..among.end).take(longest.min(u8::MAX.into()));
    Some(start..start + rest.take_while(|&index| wanted(index).is_some()).count())
}

fn head(skipped: usize, cells: usize, room: &mut [u8; MAX_HEAD]) -> &[u8] {
    let skipped = 2 * skipped as u32;
    let written = match cells {
        1 => postcard::to_slice(&skipped, room),
        _ => postcard::to_slice(&(skipped + 1, cells as u8), room),
    };
    written.unwrap_or_default()
}

/// The bytes that [`pack_cells`] would write for the first `count` cells, given room.
pub fn packed_len(wanted: impl Wanted, count: usize) -> usize {
    let (mut len, mut from) = (0, 0);
    while let Some(run) = next_run(&wanted, from..count, usize::MAX) {
        len += head(run.start - from, run.len(), &mut [0; _]).len() + CELL_BYTES * run.len();
        from = run.end;
    }
    len
}

/// Returns the bytes written, and the first cell that did not fit.
pub fn pack_cells(
    wanted: impl Wanted,
    mut among: Range<usize>,
    out: &mut [u8],
) -> (usize, Option<usize>) {
    let (mut len, mut last_end) = (0, 0);
    loop {
        let longest = (out.len() - len).saturating_sub(MAX_HEAD) / CELL_BYTES;
        let Some(run) = next_run(&wanted, among.clone(), longest) else { return (len, None) };
        if run.is_empty() {
            return (len, Some(run.start));
        }
        let room = &mut [0; _];
        let head = head(run.start - last_end, run.len(), room).iter().copied();
        let cells = run.clone().filter_map(&wanted).flat_map(|cell| cell.0.to_le_bytes());
        for byte in head.chain(cells) {
            out[len] = byte;
            len += 1;
        }
        (last_end, among.start) = (run.end, run.end);
    }
}

/// `None` if the bytes are malformed, or name a cell that is not there.
pub(super) fn unpack_cells(mut bytes: &[u8], mut cells: &mut [ViewCell]) -> Option<()> {
    while !bytes.is_empty() {
        let head: u32;
        (head, bytes) = postcard::take_from_bytes(bytes).ok()?;
        let count = if head % 2 == 1 { *bytes.split_off_first()? } else { 1 };
        cells.split_off_mut(..head as usize / 2)?;
        for cell in cells.split_off_mut(..count.into())? {
            *cell = ViewCell(u16::from_le_bytes(bytes.split_off(..CELL_BYTES)?.try_into().ok()?));
        }
    }
    Some(())
}
