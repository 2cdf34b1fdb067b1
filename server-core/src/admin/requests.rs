//! What each request does.

use tinore_schemas::admin::{BoardRequest, Command, Refusal, Reply, Request, WorldInfo};
use tinore_schemas::{BlockPos, Dimension, PlayerName, Settings, WorldParts};

use super::{Admin, Aftermath, Context, Progress, Upload, commands, history, reading};
use crate::Platform;
use crate::game::Game;
use crate::terrain::Generator;

impl Admin {
    /// False while the store must first make room; the request then waits in the inbox.
    pub(super) fn can_take<P: Platform>(&self, request: &Request<'_>, game: &mut Game<P>) -> bool {
        match request {
            Request::Stage(parts) if self.is_uploading() => game.world.can_stage(parts.0.len()),
            _ => true,
        }
    }

    /// Returns the reply, or `None` for a request that changes something, whose reply is its
    /// [`Progress`]. A page is put together in `room`.
    pub(super) fn serve<'a, P: Platform>(
        &mut self,
        id: u32,
        request: Request<'_>,
        room: &'a mut [u8],
        context: &mut Context<'_, P>,
    ) -> Option<Result<Reply<'a>, Refusal>> {
        if let Some((_, progress)) = self.last_write.as_mut().filter(|(last, _)| *last == id) {
            if let Progress::Answered(result) = *progress {
                *progress = Progress::Ready(result);
            }
            return None;
        }
        let game = &mut *context.game;
        Some(match request {
            Request::Info => Ok(Reply::Info(info(game))),
            Request::Status => Ok(Reply::Status(context.status())),
            Request::Players { from } => Ok(Reply::Players(context.players(from))),
            Request::Mobs { from } => Ok(Reply::Mobs(context.mobs(from))),
            Request::Block { dimension, pos } => block(game, dimension, pos),
            Request::Read { scope, cursor } => {
                reading::page(game, scope, cursor, context.scratch, room).map(Reply::Page)
            }
            Request::History { stream, from } => history::page(game, stream, from, room),
            Request::Anchors => history::anchors(game, room),
            Request::Timing => Ok(Reply::Timing(context.timer.timing(game.uptime_ms()))),
            Request::Disconnects => Ok(Reply::Disconnects(game.disconnects.clone())),
            Request::Player(name) => player(game, &name),
            Request::Follow(request) => {
                self.following.change(request, context).map(|()| Reply::Done)
            }
            Request::Subscribe(topics) => {
                self.subscription.change(topics, game);
                Ok(Reply::Done)
            }
            Request::Board(request) => board(context, request),
            _ if self.is_waiting() => Err(Refusal::Busy),
            _ => {
                let progress = self
                    .write(request, game, &mut context.aftermath)
                    .unwrap_or_else(|r| Progress::Ready(Err(r)));
                self.last_write = Some((id, progress));
                self.subscription.expect_wait(game.now, self.is_waiting());
                return None;
            }
        })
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
                commands::run(command, game, aftermath)
                    .inspect(|_| self.has_ordered_stop |= is_stop)
            }
            _ => Err(Refusal::Malformed),
        }
    }
}

fn info<P: Platform>(game: &Game<P>) -> WorldInfo {
    WorldInfo {
        spec: game.world.spec().clone(),
        profile: game.world.profile(),
        settings: game.state.settings.clone(),
        spawn: game.spawn,
    }
}

#[inline(never)]
fn player<P: Platform>(game: &mut Game<P>, name: &PlayerName) -> Result<Reply<'static>, Refusal> {
    let record = match game.live_record(name) {
        Some(record) => Some(record.clone()),
        None => game.world.load_player(name)?,
    };
    record.map(Reply::Player).ok_or(Refusal::UnknownPlayer)
}

fn board<P: Platform>(
    context: &mut Context<'_, P>,
    request: BoardRequest,
) -> Result<Reply<'static>, Refusal> {
    let new_key = match &request {
        BoardRequest::SetKey(key) if context.key.as_ref() != Some(key) => Some(key.clone()),
        _ => None,
    };
    let reply = context.platform.board_request(request)?;
    if new_key.is_some() {
        (*context.key, context.aftermath) = (new_key, Some(super::Aftermath::RevokeOldKey));
    }
    Ok(reply)
}

fn block<P: Platform>(
    game: &mut Game<P>,
    dimension: Dimension,
    pos: BlockPos,
) -> Result<Reply<'static>, Refusal> {
    if !pos.is_in_world() {
        return Err(Refusal::OutsideWorld);
    }
    let terrain = game.world.generator().block_at(dimension, pos);
    Ok(Reply::Block { state: game.world.block_at(dimension, pos), terrain })
}

fn stage<P: Platform>(game: &mut Game<P>, parts: WorldParts<'_>) -> Result<(), Refusal> {
    parts.iter().try_for_each(|part| game.world.stage(&part.map_err(|_| Refusal::Malformed)?))
}

fn configure<P: Platform>(
    game: &mut Game<P>,
    settings: Settings,
) -> Result<crate::store::Barrier, Refusal> {
    if !Settings::VIEW_DISTANCES.contains(&settings.view_distance) {
        return Err(Refusal::Malformed);
    }
    let before = core::mem::replace(&mut game.state.settings, settings);
    game.save().inspect_err(|_| game.state.settings = before).map_err(Into::into)
}
