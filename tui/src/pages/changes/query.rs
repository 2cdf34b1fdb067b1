//! What the owner types: the table's filter, and which edits to look up or roll back.

use tinore_link::editing::Place;
use tinore_link::history::Filter;
use tinore_link::names::{block_names, without_namespace};
use tinore_link::typed::{parse_box, parse_name, parse_numbers, parse_since, parse_states};
use tinore_schemas::{BlockBox, BlockPos, BlockState, Dimension, MAX_Y, MIN_Y};

/// Which changes the table shows. What is left out matches all.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// For each state, whether it is wanted.
    states: Option<Vec<bool>>,
    dimension: Option<Dimension>,
    area: Option<BlockBox>,
}

impl Query {
    /// Any number of blocks or parts of their names, a dimension, and a place or a box.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut query, mut numbers) = (Self::default(), Vec::new());
        for word in words(&text.to_lowercase()) {
            let word = without_namespace(word);
            if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
                numbers.push(word.to_owned());
            } else if let Ok(dimension) = parse_dimension(word) {
                if query.dimension.replace(dimension).is_some() {
                    return Err("give one dimension".into());
                }
            } else {
                query.add_blocks(word)?;
            }
        }
        query.area = match (numbers.len(), numbers.join(",")) {
            (0, _) => None,
            (3, place) => {
                let [x, y, z] = parse_numbers(&place)?;
                Some(BlockBox::of_block(BlockPos::new(x, y, z)))
            }
            (6, corners) => Some(parse_box(&corners)?),
            _ => return Err("give X,Y,Z for a place, or X1,Y1,Z1,X2,Y2,Z2 for a box".into()),
        };
        Ok(query)
    }

    /// A whole name is that block alone, as on the command line. With a `*` it is a part again.
    fn add_blocks(&mut self, word: &str) -> Result<(), String> {
        let wanted = match parse_states(word) {
            Ok(states) => vec![states],
            Err(error) => {
                let alike = block_names().filter(|(name, _)| name.contains(word.trim_matches('*')));
                let alike: Vec<_> = alike.map(|(_, states)| states).collect();
                if alike.is_empty() { Err(error.to_string()) } else { Ok(alike) }?
            }
        };
        let all = self.states.get_or_insert_with(|| vec![false; BlockState::COUNT.into()]);
        for states in wanted {
            all[states.start().0.into()..=states.end().0.into()].fill(true);
        }
        Ok(())
    }

    pub fn matches(&self, (dimension, pos): Place, state: BlockState) -> bool {
        self.states.as_ref().is_none_or(|all| all.get(usize::from(state.0)) == Some(&true))
            && self.dimension.is_none_or(|wanted| wanted == dimension)
            && self.area.is_none_or(|area| area.contains(pos))
    }
}

/// Splits at spaces and commas, except among a block's properties.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_brackets = false;
    let is_gap = move |c: char| {
        is_in_brackets = c == '[' || is_in_brackets && c != ']';
        !is_in_brackets && (c == ',' || c.is_whitespace())
    };
    text.split(is_gap).filter(|word| !word.is_empty())
}

fn parse_dimension(text: &str) -> Result<Dimension, &'static str> {
    let found = Dimension::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(text));
    found.ok_or("a dimension is overworld, the_nether or the_end")
}

/// `player:Alex since:2h`, or CoreProtect's `u:Alex t:2h`. A radius is around `selected`.
pub fn parse_terms(text: &str, selected: Option<Place>) -> Result<Filter, String> {
    const ADVICE: &str =
        "say which edits, with player:NAME, since:2h, radius:10 or box:X1,Y1,Z1,X2,Y2,Z2";
    let mut terms: Vec<(String, Vec<&str>)> = Vec::new();
    for word in words(text) {
        // A colon after digits is that of a time of day.
        let term = word.split_once(':').filter(|(key, _)| key.chars().all(char::is_alphabetic));
        terms.extend(term.map(|(key, _)| (key.to_lowercase(), Vec::new())));
        let (values, value) =
            (&mut terms.last_mut().ok_or(ADVICE)?.1, term.map_or(word, |it| it.1));
        values.extend(Some(value).filter(|it| !it.is_empty()));
    }
    let mut filter = Filter::default();
    for (key, values) in terms {
        let (value, before) = (values.join(" "), filter.clone());
        let is_repeated = match key.as_str() {
            _ if values.is_empty() => return Err(format!("{key}: needs a value")),
            "player" | "user" | "u" => {
                for name in values {
                    filter.players.push(parse_name(name)?);
                }
                false
            }
            "since" | "time" | "t" => filter.since.replace(parse_since(&value)?).is_some(),
            "box" => filter.area.replace(parse_box(&values.join(","))?).is_some(),
            "dimension" => filter.dimension.replace(parse_dimension(&value)?).is_some(),
            "radius" | "r" => {
                let radius: u16 = value.parse().map_err(|_| "a radius is a number of blocks")?;
                let (dimension, at) = selected.ok_or("a radius needs an entry to be around")?;
                let corner = |by, y| BlockPos::new(at.x + by, y, at.z + by);
                let by = i32::from(radius);
                filter.area = Some(BlockBox::between(corner(-by, MIN_Y), corner(by, MAX_Y)));
                filter.dimension = Some(dimension);
                before.area.is_some() || before.dimension.is_some()
            }
            _ => return Err(ADVICE.into()),
        };
        if is_repeated {
            return Err(format!("{key}: overrides an earlier term; keep one"));
        }
    }
    if filter.is_specific() { Ok(filter) } else { Err(ADVICE.into()) }
}
