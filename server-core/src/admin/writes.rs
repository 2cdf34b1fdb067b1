//! Requests that change the world. Each is answered only once its effect is durable.

use core::time::Duration;

use tinore_schemas::admin::{Command, EditOutcome, Refusal, Reply, Request, ToToolkit};
use tinore_schemas::{Settings, WorldParts};

use super::{Admin, Aftermath, commands};
use crate::game::Game;
use crate::store::{Barrier, StoreError};
use crate::{Instant, Platform};

/// A store that finds no room for a save in this time is on a disk that is full or has stopped.
const SAVE_WITHIN: Duration = Duration::from_secs(30);

/// How the last request that changed something stands.
#[derive(Clone, Copy)]
pub(super) enum Progress {
    Running,
    /// In effect, and waiting until then at most for the store to have room.
    Unsaved(Instant, EditOutcome),
    Syncing(Barrier, Option<EditOutcome>),
    Ready(Result<Option<EditOutcome>, Refusal>),
    /// Kept, in case the reply is lost and the request comes again.
    Answered(Result<Option<EditOutcome>, Refusal>),
}

impl Progress {
    /// For a request that is in effect, and so must never be refused as busy and sent again.
    fn after_save(
        saved: Result<Barrier, StoreError>,
        outcome: EditOutcome,
        limit: Instant,
    ) -> Self {
        match saved {
            Ok(barrier) => Self::Syncing(barrier, Some(outcome)),
            Err(StoreError::Busy) => Self::Unsaved(limit, outcome),
            Err(_) => Self::Ready(Err(Refusal::Storage)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Upload {
    None,
    Open,
    /// Dropped because play needed its room. The admin has yet to hear of it.
    CrowdedOut,
}

impl Admin {
    /// False while the store must first make room; the request then waits in the inbox.
    pub(super) fn can_take<P: Platform>(&self, request: &Request<'_>, game: &mut Game<P>) -> bool {
        match request {
            Request::Stage(parts) if self.is_uploading() => game.world.can_stage(parts.0.len()),
            _ => true,
        }
    }

    /// If `id` is the last write's, has its reply sent again and returns true.
    pub(super) fn repeat_last_write(&mut self, id: u32) -> bool {
        let Some((_, progress)) = self.last_write.as_mut().filter(|(last, _)| *last == id) else {
            return false;
        };
        if let Progress::Answered(result) = *progress {
            *progress = Progress::Ready(result);
        }
        true
    }

    pub(super) fn begin_write<P: Platform>(
        &mut self,
        id: u32,
        request: Request<'_>,
        game: &mut Game<P>,
        aftermath: &mut Option<Aftermath>,
    ) {
        let begun = self.write(request, game, aftermath);
        self.last_write = Some((id, begun.unwrap_or_else(|refusal| Progress::Ready(Err(refusal)))));
        self.subscription.expect_wait(game.now, self.is_waiting());
    }

    fn write<P: Platform>(
        &mut self,
        request: Request<'_>,
        game: &mut Game<P>,
        aftermath: &mut Option<Aftermath>,
    ) -> Result<Progress, Refusal> {
        let time = game.clock();
        match request {
            Request::Fill { dimension, area, state } => {
                game.world.begin_fill(dimension, area, state, time)?;
                Ok(Progress::Running)
            }
            Request::Begin(kind) => {
                self.abandon_upload(game);
                game.world.begin_upload(kind)?;
                self.upload = Upload::Open;
                Ok(Progress::Ready(Ok(None)))
            }
            Request::Stage(parts) if self.is_uploading() => {
                stage(game, parts).inspect_err(|_| self.abandon_upload(game))?;
                Ok(Progress::Ready(Ok(None)))
            }
            Request::Apply if self.is_uploading() => {
                game.world.apply_upload(time).inspect_err(|_| self.abandon_upload(game))?;
                self.upload = Upload::None;
                Ok(Progress::Running)
            }
            Request::Stage(_) | Request::Apply if self.upload == Upload::CrowdedOut => {
                Err(Refusal::Full)
            }
            Request::Configure { from, to } => {
                let settings = game.state.settings.clone().with_changes(from, to);
                *aftermath = Some(Aftermath::CheckAccess);
                Ok(Progress::Syncing(configure(game, settings)?, None))
            }
            Request::Command(command) => {
                let is_stop = matches!(command, Command::Stop);
                let outcome = commands::run(command, game, aftermath)?;
                let progress = Progress::after_save(game.save(), outcome, game.now + SAVE_WITHIN);
                self.has_ordered_stop |= is_stop && !matches!(progress, Progress::Ready(Err(_)));
                Ok(progress)
            }
            _ => Err(Refusal::Malformed),
        }
    }

    /// The job is over, and the game has tried to save. The admin who started it hears so once
    /// that is durable.
    pub fn handle_job_end(
        &mut self,
        outcome: Result<EditOutcome, Refusal>,
        saved: Result<Barrier, StoreError>,
        now: Instant,
    ) {
        if let Some((_, progress @ Progress::Running)) = &mut self.last_write {
            *progress = match outcome {
                Ok(outcome) => Progress::after_save(saved, outcome, now + SAVE_WITHIN),
                Err(refusal) => Progress::Ready(Err(refusal)),
            };
        }
    }

    /// The reply to the last write, if it has become due.
    pub(super) fn finished_write<P: Platform>(
        &mut self,
        game: &mut Game<P>,
    ) -> Option<ToToolkit<'static>> {
        let (id, progress) = self.last_write.as_mut()?;
        if let Progress::Unsaved(limit, outcome) = *progress {
            *progress = Progress::after_save(game.save(), outcome, limit);
        }
        let result = match *progress {
            Progress::Ready(result) => result,
            Progress::Unsaved(limit, _) if game.now >= limit => Err(Refusal::Storage),
            Progress::Syncing(barrier, outcome) if game.world.is_durable(barrier) => Ok(outcome),
            Progress::Syncing(..) if game.world.has_failed() => Err(Refusal::Storage),
            _ => return None,
        };
        *progress = Progress::Answered(result);
        let reply = result.map(|outcome| outcome.map_or(Reply::Done, Reply::Edited));
        Some(ToToolkit::Reply { id: *id, reply })
    }

    pub(super) fn is_uploading(&self) -> bool {
        self.upload == Upload::Open
    }

    pub fn abandon_upload<P: Platform>(&mut self, game: &mut Game<P>) {
        if core::mem::replace(&mut self.upload, Upload::None) == Upload::Open {
            game.world.abort_upload();
        }
    }

    pub fn give_way_to_play<P: Platform>(&mut self, game: &mut Game<P>) {
        if self.is_uploading() {
            game.world.abort_upload();
            self.upload = Upload::CrowdedOut;
        }
    }

    pub fn has_ordered_stop(&self) -> bool {
        self.has_ordered_stop
    }

    /// Whether the reply to the last write has yet to leave.
    pub fn awaits_reply(&self) -> bool {
        !self.unsent.is_empty()
            || !matches!(self.last_write, None | Some((_, Progress::Answered(_))))
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(
            self.last_write,
            Some((_, Progress::Running | Progress::Unsaved(..) | Progress::Syncing(..)))
        )
    }
}

fn stage<P: Platform>(game: &mut Game<P>, parts: WorldParts<'_>) -> Result<(), Refusal> {
    parts.iter().try_for_each(|part| game.world.stage(&part.map_err(|_| Refusal::Malformed)?))
}

fn configure<P: Platform>(game: &mut Game<P>, settings: Settings) -> Result<Barrier, Refusal> {
    if !Settings::VIEW_DISTANCES.contains(&settings.view_distance) {
        return Err(Refusal::Malformed);
    }
    let before = core::mem::replace(&mut game.state.settings, settings);
    game.save().inspect_err(|_| game.state.settings = before).map_err(Into::into)
}
