//! The follow view: which admin has which of the server's windows, and when each is looked at.

mod camera;
mod grid;
mod sampling;

use core::time::Duration;

use tinore_schemas::admin::{Event, Refusal, ViewEnd, ViewPart, ViewRequest};

pub(crate) use self::camera::Camera;
use self::camera::Shot;
pub(crate) use self::grid::Spot;
use super::Context;
use crate::{Instant, Memory, Platform};

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// What a message takes besides its cells.
const PART_OVERHEAD: usize = 32;
/// With less, a frame might never end.
const LEAST_ROOM: usize = 2 * PART_OVERHEAD;

pub(crate) struct Views<M: Memory> {
    pub cameras: M::Slice<Option<Camera>>,
    /// An equal share for each camera.
    pub spots: M::Slice<Spot>,
}

/// One admin's part in a view.
#[derive(Default)]
pub(super) struct Following {
    pace: Pace,
    parts_sent: u16,
}

#[derive(Clone, Copy, Default)]
enum Pace {
    #[default]
    Off,
    Until(Instant),
    /// No deadline, so that a stalled link costs nothing.
    Due,
}

impl<M: Memory> Views<M> {
    fn place_of(&self, admin: usize) -> Option<usize> {
        self.cameras.iter().position(|it| it.as_ref().is_some_and(|it| it.admin == admin))
    }

    fn share(&self) -> usize {
        self.spots.len().checked_div(self.cameras.len()).unwrap_or(0)
    }
}

impl Following {
    pub fn parts_sent(&self) -> u16 {
        self.parts_sent
    }

    pub fn deadline(&self) -> Option<Instant> {
        if let Pace::Until(due) = self.pace { Some(due) } else { None }
    }

    pub fn handle_time(&mut self, now: Instant) {
        if self.deadline().is_some_and(|due| due <= now) {
            self.pace = Pace::Due;
        }
    }

    /// With no window free, takes the one that was looked through longest ago: a serial link never
    /// closes, so its admin may be long gone.
    pub fn change<P: Platform>(
        &mut self,
        request: Option<ViewRequest>,
        context: &mut Context<'_, P>,
    ) -> Result<(), Refusal> {
        *self = Self::default();
        let views = &mut *context.views;
        if let Some(own) = views.place_of(context.place) {
            views.cameras[own] = None;
        }
        let Some(request) = request else { return Ok(()) };
        let camera = Camera::new(context.place, request, views.share(), context.game)?;
        let last_look = |it: &&mut Option<Camera>| it.as_ref().map(|it| it.last_look);
        *views.cameras.iter_mut().min_by_key(last_look).ok_or(Refusal::NotOnline)? = Some(camera);
        self.pace = Pace::Due;
        Ok(())
    }

    /// Does one slice of work, if any is due. A part's cells are put together in `room`.
    #[inline(never)]
    pub fn next_event<'a, P: Platform>(
        &mut self,
        room: &'a mut [u8],
        context: &mut Context<'_, P>,
    ) -> Option<Event<'a>> {
        if !matches!(self.pace, Pace::Due) || room.len() < LEAST_ROOM {
            return None;
        }
        let (views, now) = (&mut *context.views, context.game.now);
        let Some(place) = views.place_of(context.place) else {
            return Some(self.end(ViewEnd::TakenOver));
        };
        let (share, limit) = (views.share(), room.len() - PART_OVERHEAD);
        let (camera, spots) = (views.cameras[place].as_mut()?, &mut views.spots[place * share..]);
        let shot = camera.step(spots, context.game, context.canvas, &mut room[..limit]);
        self.pace = Pace::Until(if camera.is_resting() { now + LOOK_EVERY } else { now });
        match shot {
            Shot::Nothing => None,
            Shot::Part { base, len, ends_frame } => {
                let (number, cells) = (self.count_part(), &room[..len]);
                Some(Event::View(ViewPart { number, base, cells, ends_frame }))
            }
            Shot::Offline => {
                views.cameras[place] = None;
                Some(self.end(ViewEnd::Offline))
            }
        }
    }

    /// The end counts as a part, so that its loss shows too.
    fn end(&mut self, why: ViewEnd) -> Event<'static> {
        self.pace = Pace::Off;
        self.count_part();
        Event::ViewEnded(why)
    }

    fn count_part(&mut self) -> u16 {
        let number = self.parts_sent;
        self.parts_sent = number.wrapping_add(1);
        number
    }
}
