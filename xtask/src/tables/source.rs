//! Reads the minecraft-data package.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::patterns::fits;

pub struct Source {
    folder: PathBuf,
    /// For each release, which folder holds each kind of table.
    paths: Value,
}

/// One release's blocks and items, each in order of id.
pub struct Release {
    pub blocks: Vec<Block>,
    pub items: Vec<Item>,
}

pub struct Block {
    pub name: String,
    pub states: RangeInclusive<u16>,
    pub default_state: u16,
    pub properties: Vec<Property>,
    pub materials: Vec<String>,
    /// The items that make it drop something; empty if a hand will do.
    pub harvest_tools: Vec<u16>,
    pub drop: Option<u16>,
    pub filters_light: u16,
    pub emits_light: bool,
    pub collides: bool,
    /// Whether its collision box fills the cell in every state.
    pub is_cube: bool,
    /// Negative if it cannot be broken.
    pub hardness: f64,
}

#[derive(Clone, PartialEq)]
pub struct Property {
    pub name: String,
    pub values: Vec<String>,
}

pub struct Item {
    pub name: String,
    pub stack_size: u16,
}

impl Source {
    pub fn open(packages: &Path) -> Result<Self> {
        let folder = packages.join("minecraft-data/minecraft-data/data");
        let paths = read_json(&folder.join("dataPaths.json"))?["pc"].take();
        Ok(Self { folder, paths })
    }

    pub fn table(&self, release: &str, kind: &str) -> Result<Value> {
        let folder = self.paths[release].text(kind).with_context(|| format!("in {release}"))?;
        read_json(&self.folder.join(folder).join(kind).with_extension("json"))
    }

    pub fn release(&self, release: &str) -> Result<Release> {
        let item = |row: &Value| {
            Ok(Item { name: row.text("name")?.into(), stack_size: row.number("stackSize")? })
        };
        let shapes = self.table(release, "blockCollisionShapes")?;
        Ok(Release {
            blocks: in_id_order(&self.table(release, "blocks")?, |row| Block::parse(row, &shapes))?,
            items: in_id_order(&self.table(release, "items")?, item)?,
        })
    }
}

impl Release {
    pub fn block(&self, name: &str) -> Result<&Block> {
        Ok(&self.blocks[usize::from(self.block_id(name)?)])
    }

    pub fn block_id(&self, name: &str) -> Result<u16> {
        let id = self.blocks.iter().position(|block| block.name == name);
        Ok(id.with_context(|| format!("no block is called {name}"))?.try_into()?)
    }

    /// The items that any of some patterns name.
    pub fn items_matching(&self, patterns: &str) -> Result<Vec<u16>> {
        let mut ids = Vec::new();
        for pattern in patterns.split_whitespace() {
            let before = ids.len();
            ids.extend(
                (0..).zip(&self.items).filter(|(_, i)| fits(pattern, &i.name)).map(|(id, _)| id),
            );
            ensure!(ids.len() > before, "no item is called {pattern}");
        }
        Ok(ids)
    }

    pub fn item_id(&self, name: &str) -> Result<u16> {
        let id = self.items.iter().position(|item| item.name == name);
        Ok(id.with_context(|| format!("no item is called {name}"))?.try_into()?)
    }
}

impl Block {
    fn parse(row: &Value, shapes: &Value) -> Result<Self> {
        // One shape for all states, or a list with one for each.
        let shape = &shapes["blocks"][row.text("name")?];
        let own_shapes = shape.as_array().map_or(std::slice::from_ref(shape), Vec::as_slice);
        let tools = row["harvestTools"].as_object().into_iter().flat_map(|tools| tools.keys());
        Ok(Self {
            name: row.text("name")?.into(),
            states: row.number("minStateId")?..=row.number("maxStateId")?,
            default_state: row.number("defaultState")?,
            properties: row.list("states")?.iter().map(Property::parse).collect::<Result<_>>()?,
            materials: row.text("material")?.split(';').map(String::from).collect(),
            harvest_tools: tools.map(|id| id.parse()).collect::<Result<_, _>>()?,
            drop: row["drops"][0].as_u64().map(u16::try_from).transpose()?,
            filters_light: row.number("filterLight")?,
            emits_light: row.number("emitLight")? > 0,
            collides: row.text("boundingBox")? == "block",
            is_cube: own_shapes.iter().all(|shape| *shape == shapes["blocks"]["stone"]),
            hardness: row["hardness"].as_f64().context("no hardness")?,
        })
    }

    /// A property's value in one of this block's states. The last property varies fastest.
    pub fn value(&self, state: u16, name: &str) -> Option<&str> {
        let mut rest = usize::from(state - self.states.start());
        for property in self.properties.iter().rev() {
            if property.name == name {
                return Some(&property.values[rest % property.values.len()]);
            }
            rest /= property.values.len();
        }
        None
    }

    pub fn is_made_of(&self, material: &str) -> bool {
        self.materials.iter().any(|own| own == material)
    }
}

impl Property {
    fn parse(row: &Value) -> Result<Self> {
        let values = if row.text("type")? == "bool" {
            vec!["true".into(), "false".into()]
        } else {
            serde_json::from_value(row["values"].clone())?
        };
        Ok(Self { name: row.text("name")?.into(), values })
    }
}

/// Fields of a JSON object that have to be there.
pub trait Fields {
    fn text(&self, key: &str) -> Result<&str>;
    fn number(&self, key: &str) -> Result<u16>;
    fn list(&self, key: &str) -> Result<&[Value]>;
}

impl Fields for Value {
    fn text(&self, key: &str) -> Result<&str> {
        self[key].as_str().with_context(|| format!("minecraft-data has no text for `{key}`"))
    }

    fn number(&self, key: &str) -> Result<u16> {
        let number = self[key].as_u64().and_then(|number| number.try_into().ok());
        number.with_context(|| format!("minecraft-data has no 16-bit number for `{key}`"))
    }

    fn list(&self, key: &str) -> Result<&[Value]> {
        let list = self[key].as_array().map(Vec::as_slice);
        list.with_context(|| format!("minecraft-data has no list for `{key}`"))
    }
}

fn in_id_order<T>(table: &Value, parse: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    let rows = table.as_array().context("a table is not a list")?;
    let checked = rows.iter().zip(0..).map(|(row, id)| {
        ensure!(row.number("id")? == id, "ids skip at {id}");
        parse(row).with_context(|| format!("in {}", row["name"]))
    });
    checked.collect()
}

fn read_json(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_slice(&bytes).with_context(|| format!("in {}", path.display()))
}
