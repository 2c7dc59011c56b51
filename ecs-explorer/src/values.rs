//! Values as the page shows them, as a person types them, and where two differ.

use crate::request::{Answer, Spot};
use ecs::reflect::{Entry, Reflect, Value};
use ecs::{ByNameError, Entity};
use serde_json::json;
use std::collections::HashMap;
use std::str::FromStr;

/// How many items of lists and maps one value shows.
pub const MOST_ITEMS: usize = 200;
/// How many characters of one text it shows.
const MOST_CHARACTERS: usize = 2000;

/// A component or, without an entity, a resource.
pub fn entry_of<W: Reflect>(entity: Option<Entity>, name: &str) -> Result<Entry<W>, ByNameError> {
    if entity.is_some() { Entry::component(name) } else { Entry::resource(name) }
}

/// The value at a spot, and the path to it in numbers.
pub fn find<W: Reflect>(world: &W, spot: &Spot) -> Answer<(Value, Vec<usize>)> {
    let whole = entry_of(spot.entity, &spot.entry)?.get(world, spot.entity)?;
    let found = follow(&whole, &spot.path).map(|(part, path)| (part.clone(), path));
    found.ok_or_else(|| {
        format!("`{}` has no field `{}` now", spot.entry, spot.path.join(".")).into()
    })
}

/// The part that some labels lead to, unless there is none or more than one.
pub fn follow<'a>(mut value: &'a Value, labels: &[String]) -> Option<(&'a Value, Vec<usize>)> {
    let mut path = Vec::new();
    for wanted in labels {
        let mut found = labelled(value).enumerate().filter(|(_, (label, _))| label == wanted);
        let (number, (_, part)) = found.next().filter(|_| found.next().is_none())?;
        path.push(number);
        value = part;
    }
    Some((value, path))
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
    /// The labels that lead there.
    pub path: Vec<String>,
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
        json!({  "path": self.path, "before": before, "after": after })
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
    path: &mut Vec<String>,
    found: &mut Vec<Change>,
    limit: usize,
) {
    if found.len() >= limit || values[0] == values[1] {
        return;
    }
    let (a, b) = match values {
        [Some(a), Some(b)] if head(a) == head(b) && a.parts().chain(b.parts()).next().is_some() => {
            (a, b)
        }
        _ => {
            return found
                .push(Change { path: path.clone(), values: values.map(Option::<&Value>::cloned) });
        }
    };
    let pairs: Box<dyn Iterator<Item = (String, [Option<&Value>; 2])>> = if let Value::List(_)
    | Value::Tuple(_) = a
    {
        let pairs = (0..)
            .map(|number| (number, [a.at(&[number]), b.at(&[number])]))
            .take_while(|(_, pair)| *pair != [None, None]);
        Box::new(
            pairs.filter(|(_, [a, b])| a != b).map(|(number, pair)| (number.to_string(), pair)),
        )
    } else {
        // These are paired by their labels, so the order of a map does not count.
        let mut theirs = HashMap::<_, _>::from_iter(labelled(b));
        let ours =
            labelled(a).map(|(label, part)| (label.clone(), [Some(part), theirs.remove(&label)]));
        let ours = Vec::from_iter(ours);
        let gained = labelled(b).filter(move |(label, _)| theirs.contains_key(label));
        Box::new(ours.into_iter().chain(gained.map(|(label, part)| (label, [None, Some(part)]))))
    };
    for (label, pair) in pairs {
        path.push(label);
        compare(pair, path, found, limit);
        path.pop();
        if found.len() >= limit {
            return;
        }
    }
}
