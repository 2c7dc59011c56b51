//! Values as the page shows them, as a person types them, and where two differ.

use crate::request::{Answer, Spot};
use ecs::reflect::{Entry, Reflect, Value};
use ecs::{ByNameError, Entity};
use serde_json::json;
use std::collections::BTreeMap;
use std::str::FromStr;

/// How many items of lists and maps one value shows.
pub const MOST_ITEMS: usize = 200;
/// How many characters of one text it shows.
const MOST_CHARACTERS: usize = 2000;

/// A component or, without an entity, a resource.
pub fn entry_of<W: Reflect>(entity: Option<Entity>, name: &str) -> Result<Entry<W>, ByNameError> {
    if entity.is_some() { Entry::component(name) } else { Entry::resource(name) }
}

/// The value at a spot.
pub fn find<W: Reflect>(world: &W, spot: &Spot) -> Answer<Value> {
    let whole = entry_of(spot.entity, &spot.entry)?.get(world, spot.entity)?;
    Ok(whole.at(&spot.path).ok_or_else(|| format!("`{}` has no such field", spot.entry))?.clone())
}

/// The parts of a value, each with its field's name, its key or its number.
pub fn labelled(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    value.parts().enumerate().map(move |(number, part)| {
        let label = match value {
            Value::Struct(fields) => fields[number].0.into(),
            Value::Map(pairs) => brief(&pairs[number].0),
            Value::Some(_) => "Some".into(),
            Value::Variant(name, _) => (*name).into(),
            _ => number.to_string(),
        };
        (label, part)
    })
}

/// What the page calls the kind of a value, and its text without its parts.
fn head(value: &Value) -> (&'static str, String) {
    match value {
        Value::Unit => ("unit", "()".into()),
        Value::Bool(value) => ("bool", value.to_string()),
        Value::Signed(value) => ("number", value.to_string()),
        Value::Unsigned(value) => ("number", value.to_string()),
        Value::F32(value) => ("number", format!("{value:?}")),
        Value::F64(value) => ("number", format!("{value:?}")),
        Value::Text(text) => match text.char_indices().nth(MOST_CHARACTERS) {
            Some((end, _)) => ("long", format!("{}…", &text[..end])),
            // A field of one line would drop the line breaks.
            None => (if text.contains(['\n', '\r']) { "long" } else { "text" }, text.clone()),
        },
        Value::Entity(id) => ("id", id.to_string()),
        Value::None => ("none", "None".into()),
        Value::Some(_) => ("some", "Some".into()),
        Value::Tuple(_) => ("tuple", String::new()),
        Value::List(_) => ("list", String::new()),
        Value::Map(_) => ("map", String::new()),
        Value::Struct(_) => ("struct", String::new()),
        Value::Variant(name, _) => ("variant", (*name).into()),
        Value::More(count) => ("note", format!("and {count} more")),
        Value::Printed(text) => ("printed", text.clone()),
        _ => ("note", "needs `Serialize` or `Debug` to be shown".into()),
    }
}

/// The `Value` of `types.d.ts`. Numbers are text, since JavaScript would round the large ones.
pub fn shown(value: &Value) -> serde_json::Value {
    let (kind, text) = head(value);
    let part = |(number, (label, part)): (usize, (String, &Value))| {
        let is_id =
            matches!(value, Value::Map(pairs) if matches!(pairs[number].0, Value::Entity(_)));
        json!({ "label": label, "isId": is_id, "value": shown(part) })
    };
    json!({ "kind": kind, "text": text, "parts": Vec::from_iter(labelled(value).take(MOST_ITEMS + 1).enumerate().map(part)) })
}

/// A value on one line, with the first few of its parts.
pub fn brief(value: &Value) -> String {
    let is_named = matches!(value, Value::Struct(_) | Value::Map(_));
    let part = |(label, part): (String, &Value)| {
        if is_named { format!("{label}: {}", brief(part)) } else { brief(part) }
    };
    let mut parts = Vec::from_iter(labelled(value).take(8).map(part));
    parts.extend(value.at(&[8]).map(|_| "…".into()));
    match (head(value), parts.join(", ")) {
        (("text" | "long", text), _) => format!("{text:?}"),
        (("list", _), parts) => format!("[{parts}]"),
        (_, parts) if is_named => format!("{{{parts}}}"),
        ((_, text), parts) if parts.is_empty() => text,
        ((_, text), parts) => format!("{text}({parts})"),
    }
}

/// Reads a text as a value of the same kind as `old`. Its range is left for the type to judge.
pub fn typed(old: &Value, text: &str) -> Answer<Value> {
    fn parse<T: FromStr>(text: &str, what: &str) -> Answer<T> {
        text.trim().parse().map_err(|_| format!("`{text}` is not {what}").into())
    }
    let value = match old {
        Value::Bool(_) => Value::Bool(parse(text, "`true` or `false`")?),
        Value::Signed(_) => Value::Signed(parse(text, "a whole number")?),
        Value::Unsigned(_) => Value::Unsigned(parse(text, "a whole number without a sign")?),
        Value::F32(_) => Value::F32(parse(text, "a number such as 1.5")?),
        Value::F64(_) => Value::F64(parse(text, "a number such as 1.5")?),
        Value::Entity(_) => Value::Entity(parse(text, "an id such as 12v1")?),
        Value::Text(_) => Value::Text(text.into()),
        Value::Variant(_, None) => Value::Text(text.trim().into()),
        _ => return Err("this value has parts, so edit it as JSON".into()),
    };
    let is_infinite = matches!(value, Value::F32(x) if x.is_infinite())
        || matches!(value, Value::F64(x) if x.is_infinite());
    if is_infinite && text.contains(|c: char| c.is_ascii_digit()) {
        return Err(format!("`{text}` is too large for this field").into());
    }
    Ok(value)
}

/// One place in which two values differ.
pub struct Change {
    /// The labels that lead there, with dots between. It is empty for the whole value.
    pub field: String,
    /// The same as numbers, in whichever value has the field.
    pub path: Vec<usize>,
    /// `None` for a value that lacks it.
    pub values: [Option<Value>; 2],
}

impl Change {
    /// The `Change` of `types.d.ts`.
    pub fn shown(&self) -> serde_json::Value {
        let side = |value: &Value| {
            let kind = if let Value::Entity(_) = value { "id" } else { "printed" };
            json!({ "kind": kind, "text": brief(value), "parts": [] })
        };
        let [before, after] = self.values.each_ref().map(|value| value.as_ref().map(side));
        json!({ "field": self.field, "path": self.path, "before": before, "after": after })
    }
}

/// The innermost fields in which two values differ, in order, up to a limit.
pub fn changes(a: Option<&Value>, b: Option<&Value>, limit: usize) -> Vec<Change> {
    let mut found = Vec::new();
    compare([a, b], &mut Vec::new(), &mut found, limit);
    found
}

fn compare(
    values: [Option<&Value>; 2],
    way: &mut Vec<(String, usize)>,
    found: &mut Vec<Change>,
    limit: usize,
) {
    if found.len() >= limit || values[0] == values[1] {
        return;
    }
    match values {
        [Some(a), Some(b)] if head(a) == head(b) && a.parts().chain(b.parts()).next().is_some() => {
            // Parts are paired by their labels, so the order of a map does not count.
            let [ours, theirs] = [a, b].map(|value| BTreeMap::from_iter(labelled(value)));
            let lost =
                labelled(a).enumerate().filter(|(_, (label, _))| !theirs.contains_key(label));
            for (number, (label, _)) in labelled(b).enumerate().chain(lost) {
                let parts = [ours.get(&label).copied(), theirs.get(&label).copied()];
                way.push((label, number));
                compare(parts, way, found, limit);
                way.pop();
            }
        }
        _ => {
            let (labels, path): (Vec<_>, _) = way.iter().cloned().unzip();
            found.push(Change {
                field: labels.join("."),
                path,
                values: values.map(Option::<&Value>::cloned),
            });
        }
    }
}
