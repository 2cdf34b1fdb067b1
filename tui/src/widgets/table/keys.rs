//! The keys that filter and sort a page's table.

use super::Table;
use crate::page::Context;
use crate::widgets::Prompt;

#[derive(Clone, Copy)]
pub enum Arrange {
    Filter,
    Unfilter,
    Sort,
    Reverse,
}

/// A page's own keys, and then its table's. `$action` makes the page's action of an [`Arrange`],
/// and the page's state has a field `table`.
macro_rules! with_table_keys {
    ($action:path, [$($own:expr),* $(,)?]) => {
        &[
            $($own,)*
            $crate::keys::key("Esc", "no filter", $action($crate::widgets::Arrange::Unfilter))
                .when(|state, _| !state.table.filter().is_empty()),
            $crate::keys::key("/", "filter", $action($crate::widgets::Arrange::Filter)),
            $crate::keys::key("s", "sort", $action($crate::widgets::Arrange::Sort)),
            $crate::keys::key("S", "reverse the order", $action($crate::widgets::Arrange::Reverse))
                .quiet(),
        ]
    };
}
pub(crate) use with_table_keys;

impl Arrange {
    pub fn apply<S: 'static, R>(
        self,
        state: &mut S,
        table: fn(&mut S) -> &mut Table<R>,
        cx: &mut Context<S>,
    ) {
        match self {
            Self::Filter => {
                let prompt = Prompt::new("filter").starting_with(table(state).filter()).live();
                cx.ask(prompt, move |state, text, _| {
                    table(state).set_filter(text);
                    Ok(())
                });
            }
            Self::Unfilter => table(state).set_filter(""),
            Self::Sort => table(state).sort_next(),
            Self::Reverse => table(state).reverse(),
        }
    }
}
