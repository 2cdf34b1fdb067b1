//! Backing up and restoring, with the safeguards of `tinore backup` and `tinore restore`.

use std::path::{Path, PathBuf};

use tinore_link::backup::file_time;
use tinore_link::backup::restoring::{Replacement, keeping, keeping_place};
use tinore_link::backup::{self, EXTENSION, Existing};
use tinore_link::words::{damage_warning, describe_world};
use tinore_link::{Client, Snapshot};

use super::edits::{announce, target};
use super::reading::follow;
use super::state::State;
use crate::page::{Context, Outcome};
use crate::widgets::Prompt;

pub fn ask_where_to_back_up(cx: &mut Context<State>) {
    let usual = format!("backup-{}.{EXTENSION}", file_time());
    cx.ask(Prompt::new("back up to").hint(&usual), move |_, text, cx| {
        let file = parse_path(if text.is_empty() { &usual } else { text })?;
        backup::check_destination(&file)?;
        if file.symlink_metadata().is_err() {
            return back_up(file, Existing::Keep, cx);
        }
        let plan = format!("overwrite {} with a backup of {}.", file.display(), target(cx)?.1);
        cx.confirm("Overwrite the file?", announce(vec![plan]), "overwrite", |_, cx| {
            back_up(file, Existing::Replace, cx)
        });
        Ok(())
    });
}

fn back_up(file: PathBuf, existing: Existing, cx: &mut Context<State>) -> Outcome {
    let work = move |client: &mut Client| {
        let world = client.snapshot()?;
        let warning = damage_warning(&client.status()?.changes);
        backup::write(&file, &world, existing)?;
        let words = format!("Wrote {}: {}.", file.display(), describe_world(&world));
        match warning {
            Some(warning) => Err(format!("{words} {warning}").into()),
            None => Ok(words),
        }
    };
    cx.long_read("Backing up", work, |_, words, cx| words.map(|words| cx.say(words)));
    Ok(())
}

pub fn ask_what_to_restore(cx: &mut Context<State>) -> Outcome {
    let (target, name) = target(cx)?;
    let kept_in = keeping_place(&target, Path::new(""));
    let prompt = Prompt::new("restore from").hint("a backup file");
    cx.ask(prompt.completing(move |line| backups(line, &kept_in)), move |_, text, cx| {
        let (file, name) = (parse_path(text)?, name.clone());
        let keep_in = keeping_place(&target, &file);
        let preview = move |client: &mut Client| {
            let new = backup::read(&file)?;
            client.check_room(&new)?;
            let old = client.snapshot()?;
            let mut lines = Replacement::between(&old, &new).describe(name, "the backup", &keep_in);
            lines.extend(damage_warning(&client.status()?.changes));
            Ok((lines, new, keep_in))
        };
        cx.long_read("Comparing", preview, |_, preview, cx| {
            let (lines, new, keep_in) = preview?;
            cx.confirm("Replace the world?", announce(lines), "restore", |_, cx| {
                restore(new, keep_in, cx)
            });
            Ok(())
        });
        Ok(())
    });
    Ok(())
}

fn restore(new: Snapshot, keep_in: PathBuf, cx: &mut Context<State>) -> Outcome {
    let work = move |client: &mut Client| {
        // Read again, as people may have played while the question waited.
        let (_, kept) = keeping(client.snapshot()?, &keep_in, || client.restore(&new))?;
        Ok(format!("Restored {}. The old world is in {}.", describe_world(&new), kept.display()))
    };
    cx.long_write("Restoring", work, |state, words, cx| {
        (state.detail, state.history) = (None, None);
        follow(cx);
        words.map(|words| cx.say(words))
    });
    Ok(())
}

/// No shell stands between, so `~` and the quotes around a dropped file are dealt with here.
fn parse_path(text: &str) -> Outcome<PathBuf> {
    let unquoted = |quote| text.strip_circumfix(quote, quote);
    let path = Path::new(unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text));
    match path.strip_prefix("~") {
        Ok(rest) => Ok(std::env::home_dir().ok_or("write the path without ~")?.join(rest)),
        Err(_) if path.is_empty() => Err("give the name of a file".into()),
        Err(_) => Ok(path.into()),
    }
}

/// The backups that start as `line` does: in the folder that it names, and among the kept worlds.
fn backups(line: &str, kept_in: &Path) -> Vec<String> {
    let typed = line.trim_end_matches(|it| !std::path::is_separator(it));
    let named = (parse_path(typed).unwrap_or_else(|_| ".".into()), Path::new(typed));
    let mut found = Vec::new();
    for (folder, shown) in [named, (kept_in.into(), kept_in)] {
        let files = folder.read_dir().into_iter().flatten().flatten();
        let paths = files.map(|file| shown.join(file.file_name()));
        let paths = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
        found.extend(paths.filter_map(|path| Some(path.to_str()?.to_owned())));
    }
    // A completion replaces the last word alone.
    let settled = line.trim_end_matches(|it: char| !it.is_whitespace()).len();
    found.retain(|path| path.starts_with(line));
    found.sort_by(|a, b| b.cmp(a));
    found.dedup();
    found.iter().map(|path| path[settled..].into()).collect()
}
