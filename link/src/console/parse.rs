//! The grammar of each console command.

use std::str::FromStr;

use tinore_schemas::admin::{Command, MobKind};
use tinore_schemas::{Dimension, GameMode, PlayerName, Reason, Ticks};

use super::words::{Parsed, Words, duration, invalid, look_up, player_name, who};
use super::{Clock, ConsoleError, Coordinate, Destination, Order, Origin, SyntaxFault, Verb};
use crate::names::{item_names, parse_item, without_namespace};

type Grammar = fn(&mut Words<'_>, &mut Origin) -> Parsed<Verb>;

/// Each command's usage, which starts with its name, and its grammar.
const COMMANDS: [(&str, Grammar); 18] = [
    ("ban PLAYERS [REASON]", |w, _| Ok(Verb::Ban(w.who()?, reason(w)?))),
    ("banlist [players]", banlist),
    ("execute in DIMENSION | at PLAYER ... run COMMAND", execute),
    ("gamemode survival|creative PLAYERS", gamemode),
    ("give PLAYERS ITEM [COUNT]", give),
    ("help", |_, _| Ok(Verb::Help)),
    ("kick PLAYERS [REASON]", |w, _| Ok(Verb::Kick(w.who()?, reason(w)?))),
    ("kill PLAYERS | @e[type=MOB] | @e[type=!player]", kill),
    ("list", |_, _| Ok(Verb::List)),
    ("pardon PLAYER", |w, _| w.name().map(Verb::Pardon)),
    ("save-all [flush]", |w, _| keyword(w, "flush").map(|()| Verb::Save)),
    ("say MESSAGE", say),
    ("stop", |_, _| Ok(Verb::Stop)),
    ("summon MOB [X Y Z]", summon),
    ("teleport PLAYERS X Y Z [YAW PITCH] | PLAYERS PLAYER", teleport),
    ("time set TIME | add TIME | query daytime|gametime|day", time),
    ("tp PLAYERS X Y Z [YAW PITCH] | PLAYERS PLAYER", teleport),
    ("whitelist on | off | list | add PLAYERS | remove PLAYERS", whitelist),
];

/// How each command is written.
pub fn usages() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(usage, _)| usage)
}

const NAMED_TIMES: [(&str, u64); 4] =
    [("day", 1_000), ("noon", 6_000), ("night", 13_000), ("midnight", 18_000)];
/// Bounds the depth of `execute ... run execute ...`, and the work of finding a nearest name.
const LONGEST_LINE: usize = 1024;

impl FromStr for Order {
    type Err = ConsoleError;

    fn from_str(line: &str) -> Result<Self, ConsoleError> {
        let mut words = Words::new(line);
        order(line, &mut words).map_err(|fault| ConsoleError::Syntax { fault, usage: words.usage })
    }
}

/// What the last word of `line` could become, in order. After a space, that word is empty.
pub fn complete(line: &str, players: &[PlayerName]) -> Vec<String> {
    let (before, typed) =
        line.rsplit_once(char::is_whitespace).unwrap_or(("", line.trim_start_matches('/')));
    let mut words = Words::new(before);
    // An unfinished command does not parse; what matters is where its words ran out.
    order(before, &mut words).ok();
    let (offer, typed) = (words.offer.unwrap_or_default(), typed.to_lowercase());
    let names = players.iter().filter(|_| offer.players).map(PlayerName::as_str);
    let fits = |word: &&str| word.to_lowercase().starts_with(without_namespace(&typed));
    let mut found: Vec<_> = names.chain(offer.words).filter(fits).map(String::from).collect();
    found.sort();
    found
}

fn order(line: &str, w: &mut Words<'_>) -> Parsed<Order> {
    if line.len() > LONGEST_LINE {
        return Err(SyntaxFault::TooLong { what: "command", limit: LONGEST_LINE });
    }
    let mut origin = Origin::default();
    let verb = command(w, &mut origin)?;
    w.end().map(|()| Order { origin, verb })
}

fn command(w: &mut Words<'_>, origin: &mut Origin) -> Parsed<Verb> {
    let named = COMMANDS.map(|entry| (entry.0.split(' ').next().unwrap_or_default(), entry));
    let (usage, grammar) = w.one_of("command", &named)?;
    w.usage = Some(usage);
    grammar(w, origin)
}

fn execute(w: &mut Words<'_>, origin: &mut Origin) -> Parsed<Verb> {
    let clauses: [(_, Grammar); 3] = [
        ("in", |w, origin| {
            let dimensions = Dimension::ALL.map(|it| (it.name(), it));
            origin.dimension = Some(w.one_of("dimension", &dimensions)?);
            execute(w, origin)
        }),
        ("at", |w, origin| {
            *origin = Origin { at: Some(w.name()?), dimension: None };
            execute(w, origin)
        }),
        ("run", command),
    ];
    w.one_of("clause", &clauses)?(w, origin)
}

/// A word that the game allows, and that changes nothing here.
fn keyword(w: &mut Words<'_>, word: &'static str) -> Parsed<()> {
    w.optional(&[word], false).map_or(Ok(()), |typed| look_up("option", typed, &[(word, ())]))
}

fn reason(w: &mut Words<'_>) -> Parsed<Reason> {
    Ok(w.text("reason", Reason::new().capacity())?.try_into().unwrap_or_default())
}

fn mob_kinds() -> Vec<(&'static str, MobKind)> {
    MobKind::ALL.iter().map(|&kind| (kind.name(), kind)).collect()
}

fn banlist(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    keyword(w, "players").map(|()| Verb::ListBans)
}

fn gamemode(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    let mode = w.one_of("game mode", &GameMode::ALL.map(|mode| (mode.name(), mode)))?;
    Ok(Verb::SetGameMode(w.who()?, mode))
}

fn give(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    let (who, item) = (w.who()?, parse_item(w.word("item", item_names())?)?);
    let typed = w.optional(&[], false).unwrap_or("1");
    let count = typed.parse().ok().filter(|count| (1..=6400).contains(count));
    Ok(Verb::Give(who, item, count.ok_or_else(|| invalid("count", typed, "1 to 6400"))?))
}

fn kill(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    let typed = w.player_or(&["@a", "@e[type=!player]"])?;
    let Some(filter) = typed.strip_prefix("@e") else { return who(typed).map(Verb::Kill) };
    let filter = filter.to_owned() + &w.text("selector", LONGEST_LINE)?.replace(' ', "");
    let kind = filter.strip_circumfix("[type=", ']');
    match kind.filter(|kind| !kind.contains(',')).map(|kind| kind.replace("minecraft:", "")) {
        Some(kind) if kind == "player" => who("@a").map(Verb::Kill),
        Some(kind) if kind == "!player" => Ok(Verb::KillMobs(None)),
        Some(kind) if !kind.starts_with('!') => {
            Ok(Verb::KillMobs(Some(look_up("mob", &kind, &mob_kinds())?)))
        }
        _ => Err(invalid("selector for this command", &format!("@e{filter}"), "one type")),
    }
}

fn say(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    match w.text("message", Command::MAX_SAY)? {
        "" => Err(SyntaxFault::Missing("message")),
        text => Ok(Verb::Say(text.into())),
    }
}

fn summon(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    let kind = w.one_of("mob", &mob_kinds())?;
    Ok(Verb::Summon(kind, if w.len() == 0 { [Coordinate::Relative(0); 3] } else { w.position()? }))
}

fn teleport(w: &mut Words<'_>, _: &mut Origin) -> Parsed<Verb> {
    let is_coordinate = |word: &str| word.starts_with('~') || word.parse::<f64>().is_ok();
    if w.len() == 3 && w.peek().is_some_and(is_coordinate) {
        return Err(SyntaxFault::Missing("player"));
    }
    let who = w.who()?;
    if w.len() <= 1 && w.peek().is_none_or(|word| PlayerName::new(word).is_some()) {
        let other = w.optional(&["~"], true).ok_or(SyntaxFault::Missing("destination"))?;
        return Ok(Verb::Teleport(who, Destination::Player(player_name(other)?)));
    }
    let place = w.position()?;
    let facing = if w.len() == 0 { None } else { Some([w.degrees("yaw")?, w.degrees("pitch")?]) };
    Ok(Verb::Teleport(who, Destination::Place(place, facing)))
}

fn time(w: &mut Words<'_>, origin: &mut Origin) -> Parsed<Verb> {
    const WANTED: &str = "ticks, or a number with d for days or s for seconds";
    let actions: [(_, Grammar); 3] = [
        ("set", |w, _| match w.word("time", &NAMED_TIMES.map(|(name, _)| name))? {
            name if name.starts_with(char::is_alphabetic) => {
                look_up("time", name, &NAMED_TIMES).map(|ticks| Verb::SetTime(Ticks(ticks)))
            }
            typed => duration(typed).map(Verb::SetTime).ok_or(invalid("time", typed, WANTED)),
        }),
        ("add", |w, _| {
            let typed = w.word("time", &[])?;
            duration(typed).map(Verb::AddTime).ok_or(invalid("time", typed, WANTED))
        }),
        ("query", |w, _| {
            let clocks =
                [("daytime", Clock::Daytime), ("gametime", Clock::Gametime), ("day", Clock::Day)];
            w.one_of("clock", &clocks).map(Verb::QueryTime)
        }),
    ];
    w.one_of("action", &actions)?(w, origin)
}

fn whitelist(w: &mut Words<'_>, origin: &mut Origin) -> Parsed<Verb> {
    let actions: [(_, Grammar); 5] = [
        ("on", |_, _| Ok(Verb::UseWhitelist(true))),
        ("off", |_, _| Ok(Verb::UseWhitelist(false))),
        ("list", |_, _| Ok(Verb::ListWhitelist)),
        ("add", |w, _| w.who().map(Verb::Whitelist)),
        ("remove", |w, _| w.who().map(Verb::Unwhitelist)),
    ];
    w.one_of("action", &actions)?(w, origin)
}
