//! The words in a text component, which comes as JSON during login and as NBT after it.

use std::collections::HashMap;

use serde_json::Value;

const TAG_END: u8 = 0;
const TAG_COMPOUND: u8 = 10;

pub(super) fn from_json(bytes: &[u8]) -> Option<String> {
    Some(words(&serde_json::from_slice(bytes).ok()?))
}

/// On the network, NBT is one tag of any type with no name. Parsers want it inside a compound.
pub(super) fn from_nbt(bytes: &[u8]) -> Option<String> {
    let (&tag, payload) = bytes.split_first()?;
    let file = [&[TAG_COMPOUND, 0, 0, tag, 0, 0], payload, &[TAG_END]].concat();
    let root: HashMap<String, Value> = fastnbt::from_bytes(&file).ok()?;
    Some(words(root.get("")?))
}

fn words(component: &Value) -> String {
    match component {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(words).collect(),
        Value::Object(fields) => {
            let parts = ["text", "translate", "extra"].map(|key| fields.get(key));
            parts.into_iter().flatten().map(words).collect()
        }
        _ => String::new(),
    }
}
