//! Edits in words: what one would do, and what it did. A plan follows "This will".

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use super::{Edited, Losses, Reversal, Rollback, UNDO_LIMIT, Undo};
use crate::history::describe;
use crate::names::block_name;
use crate::words::count;

/// How many kinds of block, and how many containers, a preview names.
const SHOWN: usize = 5;

/// `Some` if an edit of that many blocks cannot be undone.
pub fn final_warning(blocks: u64) -> Option<String> {
    let limit = count(UNDO_LIMIT, "block");
    (blocks > UNDO_LIMIT).then(|| {
        format!(
            "warning: this is too large to undo, at more than {limit}; only a backup could bring it back."
        )
    })
}

impl Losses {
    /// The plan of an edit that does `what`.
    pub fn describe(self, what: &str) -> String {
        let mut words =
            format!("{what}, overwriting {}", count(self.overwritten, "earlier change"));
        if self.emptied > 0 {
            words += &format!(" and the contents of {}", count(self.emptied, "container"));
        }
        words + "."
    }
}

impl Edited {
    pub fn warning(&self) -> Option<String> {
        let cause = self.unsaved.as_ref()?;
        Some(format!("warning: the record for `tinore changes undo` could not be saved: {cause}"))
    }
}

impl Display for Edited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Changed {}.", count(self.changed, "block"))?;
        if self.emptied > 0 {
            write!(f, " The former contents of {} are gone.", count(self.emptied, "container"))?;
        }
        Ok(())
    }
}

impl Rollback {
    /// The plan, a sentence a line.
    pub fn describe(&self, target: impl Display) -> Vec<String> {
        let mut lines = vec![format!("take back {} in {target}.", count(self.edits, "edit"))];
        if self.approximate > 0 {
            let edits = count(self.approximate, "edit");
            lines.push(format!("The server did not know the date of {edits}, which may be older."));
        }
        lines.extend(self.shortfall.map(|it| format!("{it} Nothing earlier can be taken back.")));
        [lines, self.reversal.effects()].concat()
    }
}

impl Undo {
    /// The plan, a sentence a line.
    pub fn describe(&self, target: impl Display) -> Vec<String> {
        let deed = describe(&self.entry.deed);
        let what = format!("undo what an admin did in {target} at {}: {deed}.", self.date);
        [vec![what], self.reversal.effects()].concat()
    }
}

impl Reversal {
    fn effects(&self) -> Vec<String> {
        let (mut lines, mut kinds, blocks) = (vec![], BTreeMap::new(), self.patch.changes.count());
        self.patch.changes.iter().for_each(|(.., state)| *kinds.entry(state).or_insert(0u64) += 1);
        let mut kinds: Vec<_> = kinds.into_iter().collect();
        kinds.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
        if blocks > 0 {
            let kinds =
                kinds.iter().map(|&(state, number)| format!("{number} to {}", block_name(state)));
            lines.push(format!("It changes {}: {}.", count(blocks, "block"), first_few(kinds)));
        }
        for (of, area) in self.patch.bounds() {
            lines.push(format!("They lie from {} to {} in {}.", area.min, area.max, of.name()));
        }
        if !self.patch.containers.is_empty() {
            let containers = count(self.patch.containers.len() as u64, "container");
            lines.push(format!("It puts back the former contents of {containers}."));
        }
        [lines, self.left_alone()].concat()
    }

    /// What stays as it is, a sentence a line.
    pub fn left_alone(&self) -> Vec<String> {
        let (mut lines, kept) = (Vec::new(), &self.kept_containers);
        if self.changed_since > 0 {
            let blocks = count(self.changed_since, "block");
            lines.push(format!("Left alone: {blocks} with later edits."));
        }
        if !kept.is_empty() {
            let places = first_few(kept.iter().map(|(of, pos)| format!("{} {pos}", of.name())));
            let which = count(kept.len() as u64, "container");
            lines.push(format!("Left alone: {which} whose contents would be lost, at {places}."));
        }
        lines
    }
}

fn first_few(mut all: impl Iterator<Item = String>) -> String {
    let few: Vec<_> = all.by_ref().take(SHOWN).collect();
    few.join(", ") + if all.next().is_some() { ", and more" } else { "" }
}
