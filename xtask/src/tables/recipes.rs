//! Generates the crafting recipes.
//!
//! minecraft-data lists a recipe once for each wood or stone. Those are merged again into groups
//! of ingredients, so that mixed planks work; groups that it cut to one member are completed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::patterns::matches;
use super::rust::{RustFile, intern};
use super::source::{Fields, Release, Source};
use super::{Output, STORED_RELEASE};

const GROUP: u16 = 0x8000;

/// In a recipe for one of the first, the second stands for any of the third.
const CUT_GROUPS: &[(&str, &str, &str)] = &[
    ("campfire fire_charge", "coal", "charcoal"),
    ("soul_campfire soul_torch", "soul_sand soul_soil", "soul_sand soul_soil"),
    ("bamboo_planks", "bamboo_block", "stripped_bamboo_block"),
];
/// Dye turns any other colour of these into its own.
const DYEABLE: [&str; 4] = ["_wool", "_bed", "_carpet", "_harness"];

/// Recipes that agree in all of this are one recipe. Width 0 is shapeless.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Form {
    result: u16,
    count: u16,
    width: usize,
    filled: Vec<bool>,
}

type Group = BTreeSet<u16>;

pub fn generate(source: &Source, release: &Release) -> Result<Output> {
    let table = source.table(STORED_RELEASE, "recipes")?;
    let mut recipes: BTreeMap<Form, Vec<Group>> = BTreeMap::new();
    for row in
        table.as_object().context("no recipes")?.values().filter_map(Value::as_array).flatten()
    {
        let (form, cells) = parse(row)?;
        let groups = recipes.entry(form).or_insert_with(|| vec![Group::new(); cells.len()]);
        groups.iter_mut().zip(cells).for_each(|(group, item)| group.extend(item));
    }

    let (mut words, mut groups) = (Vec::new(), Vec::<Group>::new());
    for (form, mut cells) in recipes {
        cells.iter_mut().try_for_each(|group| complete(release, &form, group))?;
        let overlap = |a: &Group| cells.iter().any(|b| a != b && !a.is_disjoint(b));
        ensure!(form.width > 0 || !cells.iter().any(overlap), "a shapeless recipe is ambiguous");
        words.extend([form.result, form.count << 8 | (form.width << 4 | cells.len()) as u16]);
        for group in cells {
            words.push(match group.len() {
                0 | 1 => group.first().copied().unwrap_or(0),
                _ => GROUP | intern(&mut groups, group) as u16,
            });
        }
    }

    let mut file =
        RustFile::new("The crafting recipes, in the form that `data::recipes` describes.");
    file.array("RECIPES", "u16", words);
    file.array(
        "GROUPS",
        "&[u16]",
        groups.iter().map(|group| format!("&{:?}", Vec::from_iter(group))),
    );
    Ok(file.save_as("server-core/src/data/generated/recipes.rs"))
}

fn parse(row: &Value) -> Result<(Form, Vec<Option<u16>>)> {
    let mut rows: Vec<Vec<Option<u16>>> = match row.get("inShape") {
        Some(shape) => serde_json::from_value(shape.clone())?,
        None => vec![serde_json::from_value(row["ingredients"].clone())?],
    };
    // The game trims empty edges from a pattern.
    let is_blank = |rows: &[Vec<Option<u16>>], x: usize| rows.iter().all(|row| row[x].is_none());
    while is_blank(&rows, 0) {
        rows.iter_mut().for_each(|row| _ = row.remove(0));
    }
    while is_blank(&rows, rows[0].len() - 1) {
        rows.iter_mut().for_each(|row| _ = row.pop());
    }
    let is_filled = |row: &Vec<Option<u16>>| row.iter().any(Option::is_some);
    let (top, bottom) = (rows.iter().position(is_filled), rows.iter().rposition(is_filled));
    let cells = rows[top.context("an empty recipe")?..=bottom.unwrap_or(0)].concat();
    let form = Form {
        result: row["result"].number("id")?,
        count: row["result"].number("count")?,
        width: if row.get("inShape").is_some() { rows[0].len() } else { 0 },
        filled: cells.iter().map(Option::is_some).collect(),
    };
    Ok((form, cells))
}

fn complete(release: &Release, form: &Form, group: &mut Group) -> Result<()> {
    let name = |id: u16| release.items[usize::from(id)].name.as_str();
    let Some(&first) = group.first() else { return Ok(()) };
    let (result, member) = (name(form.result), name(first));
    for (results, members, more) in CUT_GROUPS {
        if matches(results, result) && matches(members, member) {
            group.extend(release.items_matching(more)?);
        }
    }
    for (trunk, bark) in [("_log", "_wood"), ("_stem", "_hyphae")] {
        if let Some(wood) = member.strip_suffix(trunk).filter(|_| result.ends_with("_planks")) {
            let kinds = format!("{wood}{bark} stripped_{wood}{bark} stripped_{wood}{trunk}");
            group.extend(release.items_matching(&kinds)?);
        }
    }
    if let Some(kind) =
        DYEABLE.iter().find(|kind| result.ends_with(*kind) && member.ends_with(*kind))
    {
        for dye in release.items_matching("*_dye")? {
            group.insert(release.item_id(&name(dye).replace("_dye", kind))?);
        }
        group.remove(&form.result);
    }
    Ok(())
}
