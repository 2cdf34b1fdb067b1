//! The toolkit's copy of a view, rebuilt from the parts of its frames.

use super::runs::unpack_cells;
use super::{ViewBase, ViewCell, ViewPart, ViewWindow};

/// The copy is no longer the server's. Asking to follow again brings a whole frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a frame of the follow view was lost")]
pub struct FrameLost;

/// Make a new one when a request to follow has been answered.
#[derive(Clone, Debug, Default)]
pub struct Replica {
    next_part: u16,
    window: Option<ViewWindow>,
    cells: heapless::Vec<ViewCell, { ViewWindow::MAX_CELLS }>,
}

impl Replica {
    /// Returns the frame that `part` completes, if it does.
    pub fn apply(
        &mut self,
        part: &ViewPart<'_>,
    ) -> Result<Option<(ViewWindow, &[ViewCell])>, FrameLost> {
        let expected = core::mem::replace(&mut self.next_part, part.number.wrapping_add(1));
        let last = self.window.take().filter(|_| part.number == expected);
        let window = match (part.base, last) {
            (ViewBase::Whole(window), _) => {
                self.cells.clear();
                self.cells.resize(window.cell_count(), ViewCell::HIDDEN).or(Err(FrameLost))?;
                window
            }
            (ViewBase::Step { dx, dy, dz, facing }, Some(last)) => {
                last.shift(&mut self.cells, dx.into(), dz.into(), ViewCell::HIDDEN);
                ViewWindow {
                    centre: last.centre.offset(dx.into(), dy.into(), dz.into()),
                    facing,
                    ..last
                }
            }
            (ViewBase::Rest, Some(last)) => last,
            (_, None) => return Err(FrameLost),
        };
        unpack_cells(part.cells, &mut self.cells).ok_or(FrameLost)?;
        self.window = Some(window);
        Ok(part.ends_frame.then_some((window, &self.cells)))
    }

    /// Each status reading says how many parts were sent before it, which shows the loss of a
    /// last frame that no other follows.
    pub fn check(&self, parts_sent: u16) -> Result<(), FrameLost> {
        if parts_sent == self.next_part { Ok(()) } else { Err(FrameLost) }
    }
}
