//! The toolkit's end of the follow view: frames are rebuilt here, and lost ones asked for again.

use tinore_schemas::PlayerName;
use tinore_schemas::admin::{
    FrameLost, Refusal, Replica, Request, ViewCell, ViewEnd, ViewPart, ViewRequest, ViewWindow,
};

use crate::{Client, Event, LinkError};

/// One whole frame of the follow view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surroundings {
    pub name: PlayerName,
    pub window: ViewWindow,
    pub cells: Vec<ViewCell>,
    /// Of the cells that this frame took to send.
    pub bytes: usize,
}

pub(crate) struct Following {
    request: ViewRequest,
    replica: Box<Replica>,
    bytes: usize,
    pub has_lost_frame: bool,
}

impl Following {
    pub fn handle_part(&mut self, part: &ViewPart<'_>) -> Option<Surroundings> {
        self.bytes += part.cells.len();
        let frame = self.replica.apply(part);
        self.has_lost_frame = frame == Err(FrameLost);
        let (window, cells) = frame.ok()??;
        let (name, bytes) = (self.request.name.clone(), std::mem::take(&mut self.bytes));
        Some(Surroundings { name, window, cells: cells.to_vec(), bytes })
    }

    pub fn handle_count(&mut self, parts_sent: u16) {
        self.has_lost_frame |= self.replica.check(parts_sent).is_err();
    }
}

impl Client {
    /// Starts, changes or ends the frames that [`Client::next_event`] brings as [`Event::View`].
    /// On a cable, the loss of a last frame shows only to a subscriber to status readings.
    pub fn follow(&mut self, request: Option<ViewRequest>) -> Result<(), LinkError> {
        self.inbox().follow(None);
        match (self.command(Request::Follow(request.clone())), request) {
            (Ok(()), Some(request)) => {
                let replica = Box::default();
                let following = Following { request, replica, bytes: 0, has_lost_frame: false };
                self.inbox().follow(Some(following));
            }
            (Err(LinkError::Refused(Refusal::NotOnline)), _) => {
                self.inbox().add(Event::View(Err(ViewEnd::Offline)));
            }
            (result, _) => return result,
        }
        Ok(())
    }

    /// Returns whether there was anything to heal.
    pub(super) fn heal_view(&mut self) -> Result<bool, LinkError> {
        let broken = self.inbox().following.take_if(|it| it.has_lost_frame);
        broken.map_or(Ok(false), |it| self.follow(Some(it.request)).map(|()| true))
    }
}
