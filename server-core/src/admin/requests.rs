//! Answers the requests that leave the world as it is, and passes on the others.

use tinore_schemas::admin::{BoardRequest, Refusal, Reply, Request, WorldInfo};
use tinore_schemas::{BlockPos, Dimension, PlayerName};

use super::{Admin, Aftermath, Context, history, reading};
use crate::Platform;
use crate::game::Game;
use crate::terrain::Generator;

impl Admin {
    /// Returns the reply, or `None` for a request that changes something, whose reply comes
    /// later. A page is put together in `room`.
    pub(super) fn serve<'a, P: Platform>(
        &mut self,
        id: u32,
        request: Request<'_>,
        room: &'a mut [u8],
        context: &mut Context<'_, P>,
    ) -> Option<Result<Reply<'a>, Refusal>> {
        if self.repeat_last_write(id) {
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
                self.begin_write(id, request, game, &mut context.aftermath);
                return None;
            }
        })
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
        (*context.key, context.aftermath) = (new_key, Some(Aftermath::RevokeOldKey));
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
