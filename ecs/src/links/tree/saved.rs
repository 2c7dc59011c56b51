//! Reading a node's links from a save.

use super::node::Node;
use crate::entity::Entity;
use alloc::format;
use alloc::string::String;
use serde::{Deserialize, Deserializer};

/// A link that the input may have left out.
#[derive(Clone, Copy, Default, PartialEq)]
enum Link {
    #[default]
    Missing,
    Given(Option<Entity>),
}

impl<'de> Deserialize<'de> for Link {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::deserialize(deserializer).map(Self::Given)
    }
}

#[derive(Default, Deserialize)]
#[serde(rename = "Node", default, deny_unknown_fields)]
pub struct SavedNode {
    parent: Link,
    first_child: Link,
    last_child: Link,
    previous: Link,
    next: Link,
}

/// A format without a null, such as TOML, leaves out each link that is none. Any other has all five.
impl TryFrom<SavedNode> for Node {
    type Error = String;

    fn try_from(saved: SavedNode) -> Result<Self, String> {
        let links = [saved.parent, saved.first_child, saved.last_child, saved.previous, saved.next];
        let missing = links.iter().position(|&link| link == Link::Missing);
        if let Some(field) = missing.filter(|_| links.contains(&Link::Given(None))) {
            let name = ["parent", "first_child", "last_child", "previous", "next"][field];
            return Err(format!("missing field `{name}`"));
        }
        let [parent, first_child, last_child, previous, next] = links.map(|link| match link {
            Link::Given(entity) => entity,
            Link::Missing => None,
        });
        Ok(Self { parent, first_child, last_child, previous, next })
    }
}
