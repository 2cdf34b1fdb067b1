//! Carries out the owner's console commands.

use tinore_schemas::admin::{CloseReason, Command, EditOutcome, LogEvent, MobKind, Refusal};
use tinore_schemas::{Item, PlayerName, Ticks};

use crate::Platform;
use crate::data::items;
use crate::game::{Dismissal, Game, PlayerId};

/// What a request leaves for the server to do to game connections.
pub(crate) enum Aftermath {
    Dismiss(PlayerId, Dismissal),
    /// Some who are online may no longer be welcome.
    CheckAccess,
    /// The other admins who came in over TCP did so with a key that has been replaced.
    RevokeOldKey,
}

/// The outcome counts the things that are now different, which may be none. The caller saves.
pub(super) fn run<P: Platform>(
    command: Command<'_>,
    game: &mut Game<P>,
    aftermath: &mut Option<Aftermath>,
) -> Result<EditOutcome, Refusal> {
    if game.world.has_failed() {
        return Err(Refusal::Storage);
    }
    let mut changed = 1;
    match command {
        Command::Say(text) => say(game, text)?,
        Command::Give { name, item, count } => give(game, &name, item, count)?,
        Command::Teleport { name, dimension, pos, rotation } => {
            let id = living(game, &name)?;
            game.teleport(id, dimension, pos).then_some(()).ok_or(Refusal::OutsideWorld)?;
            if let Some((player, rotation)) = game.player_mut(id).zip(rotation) {
                player.record.rotation = rotation;
            }
        }
        Command::SetTime(time) => game.set_day_time(time),
        Command::AddTime(more) => {
            game.set_day_time(Ticks(game.state.day_time.0.wrapping_add(more.0)));
        }
        Command::SetGameMode(name, mode) => game.set_game_mode(online(game, &name)?, mode),
        Command::Summon { kind, dimension, pos } => {
            let mobs = game.mob_stats();
            if mobs.alive >= mobs.capacity {
                return Err(Refusal::TooManyMobs { limit: mobs.capacity });
            }
            let is_summoned = pos.is_in_world() && game.summon(kind, dimension, pos);
            is_summoned.then_some(()).ok_or(Refusal::OutsideWorld)?;
        }
        Command::Kill(name) => game.kill(living(game, &name)?),
        Command::RemoveMobs(kind) => changed = remove_mobs(game, kind),
        Command::RemoveMob { slot, generation } => {
            let found = game.mob_table(slot).next().map(|mob| (mob.slot, mob.generation));
            (found == Some((slot, generation))).then_some(()).ok_or(Refusal::MobIsGone)?;
            game.remove_mob(slot);
        }
        Command::Kick(name, note) => {
            let dismissal = Dismissal { reason: CloseReason::Kicked, note };
            *aftermath = Some(Aftermath::Dismiss(online(game, &name)?, dismissal));
        }
        Command::SetBan(name, ban) => {
            changed = game.change_access(&name, |record| record.ban = ban)?.into();
            *aftermath = Some(Aftermath::CheckAccess);
        }
        Command::SetWhitelisted(name, listed) => {
            changed = game.change_access(&name, |record| record.whitelisted = listed)?.into();
            *aftermath = Some(Aftermath::CheckAccess);
        }
        Command::Forget(name) => forget(game, &name)?,
        Command::Save | Command::Stop => {
            for id in game.player_ids() {
                if let Some(player) = game.player_mut(id) {
                    player.unsaved = true;
                }
            }
        }
    }
    Ok(EditOutcome { changed })
}

fn online<P: Platform>(game: &Game<P>, name: &PlayerName) -> Result<PlayerId, Refusal> {
    game.find_player(name).ok_or(Refusal::NotOnline)
}

fn living<P: Platform>(game: &Game<P>, name: &PlayerName) -> Result<PlayerId, Refusal> {
    let id = online(game, name)?;
    game.player(id).filter(|player| !player.is_dead()).map(|_| id).ok_or(Refusal::PlayerIsDead)
}

fn say<P: Platform>(game: &mut Game<P>, text: &str) -> Result<(), Refusal> {
    if text.len() > Command::MAX_SAY {
        return Err(Refusal::Malformed);
    } else if game.would_bury_mail(text) {
        return Err(Refusal::Busy);
    }
    game.log(LogEvent::Announced { text });
    Ok(())
}

fn give<P: Platform>(
    game: &mut Game<P>,
    name: &PlayerName,
    item: Item,
    count: u16,
) -> Result<(), Refusal> {
    if !item.exists() || item == items::AIR {
        return Err(Refusal::Malformed);
    }
    game.grant(name, item, count)
}

fn remove_mobs<P: Platform>(game: &mut Game<P>, kind: Option<MobKind>) -> u64 {
    let mut removed = 0;
    for slot in 0..game.mob_stats().capacity {
        if game.mob(slot).is_some_and(|mob| kind.is_none_or(|kind| kind == mob.kind())) {
            game.remove_mob(slot);
            removed += 1;
        }
    }
    removed
}

fn forget<P: Platform>(game: &mut Game<P>, name: &PlayerName) -> Result<(), Refusal> {
    if game.find_player(name).is_some() {
        return Err(Refusal::PlayerIsOnline);
    }
    game.world.forget_player(name)?.then_some(()).ok_or(Refusal::UnknownPlayer)?;
    game.spoil_snapshots();
    Ok(())
}
