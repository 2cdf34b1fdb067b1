//! Says what a command is about to do, and gets leave to do it.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::bail;
use serde_json::{Value, json};
use tinore_desktop::files::Existing;

use crate::global::Global;
use crate::output::{note, report};

/// What a command would do, for people and for scripts.
pub struct Plan {
    /// Follows "This would".
    pub words: String,
    pub facts: Value,
}

impl Plan {
    /// The result of a dry run.
    pub fn show(&self, global: &Global) -> anyhow::Result<()> {
        let value = json!({ "dry_run": true, "plan": self.facts });
        report(global, &value, format_args!("This would {}", self.words))
    }

    /// Returns false after a dry run, and an error if the answer is no or nobody can give one.
    pub fn confirm(&self, global: &Global) -> anyhow::Result<bool> {
        if global.dry_run {
            return self.show(global).map(|()| false);
        }
        note!("This will {}", self.words);
        if global.yes {
            return Ok(true);
        }
        if !has_terminal() {
            bail!("there is no terminal to ask on, so nothing was changed; add --yes to go ahead");
        }
        match ask("Go ahead? [y/N] ")?.to_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            _ => bail!("stopped at your word; nothing was changed"),
        }
    }
}

/// Asks only before a file is overwritten. `contents` ends the sentence "create FILE with".
pub fn confirm_file(
    file: &Path,
    existing: Existing,
    contents: &str,
    facts: &Value,
    global: &Global,
) -> anyhow::Result<bool> {
    let verb = match existing {
        Existing::Replace => "overwrite",
        Existing::Keep if global.dry_run => "create",
        Existing::Keep => return Ok(true),
    };
    let words = format!("{verb} {} with {contents}", file.display());
    Plan { words, facts: facts.clone() }.confirm(global)
}

/// As [`Plan::confirm`], for a plan that takes work to make and that `--yes` has no use for.
pub fn confirm_with(
    global: &Global,
    plan: impl FnOnce() -> anyhow::Result<Plan>,
) -> anyhow::Result<bool> {
    if global.yes && !global.dry_run { Ok(true) } else { plan()?.confirm(global) }
}

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub fn ask(question: &str) -> io::Result<String> {
    write!(io::stderr(), "{question}")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().into())
}

/// Offers a precaution, which is taken unless the answer is a plain no.
pub fn offer(question: &str, global: &Global) -> io::Result<bool> {
    if global.yes || !has_terminal() {
        return Ok(true);
    }
    Ok(!matches!(ask(&format!("{question} [Y/n] "))?.to_lowercase().as_str(), "n" | "no"))
}
