//! What the page can ask. A request is one of these as JSON, such as `{"look": {"frame": 7, "at": {"entity": {"id": "3v1"}}}}`.

use ecs::Entity;
use serde::Deserialize;
use std::error::Error;

/// An error is shown to the user as it is.
pub type Answer<T = serde_json::Value> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Ask {
    Status,
    /// The entries, and what the world is able to do.
    Schema,
    /// At the live world, or at the end of a recorded frame.
    Look {
        frame: Option<u64>,
        at: Look,
    },
    Edit(Edit),
    /// The systems and their times. To ask keeps them timed for a while.
    Schedule,
    /// Why the systems at two places of that list do not overlap.
    WhyApart(usize, usize),
    Switch {
        system: String,
        on: bool,
    },
    Pace(Pace),
    Record(bool),
    Past(Past),
    /// These two have addresses of their own, as they carry a file.
    #[serde(skip)]
    Export {
        from: u64,
    },
    #[serde(skip)]
    Import(Vec<u8>),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Look {
    Entities(Filter),
    Entity {
        id: Entity,
    },
    Links {
        id: Entity,
        skip: usize,
    },
    Resources,
    Events,
    /// A part of a value, to be edited as text.
    Json(Spot),
    /// With a picture of the blocks of one component, or of all entities.
    Memory {
        entry: Option<String>,
    },
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    pub with: Vec<String>,
    pub without: Vec<String>,
    /// An id, or a part of a name.
    pub text: String,
    /// Whether to leave out the entities that have a parent.
    pub roots: bool,
    pub skip: usize,
}

/// A part of a component or, without an entity, of a resource.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spot {
    pub entity: Option<Entity>,
    pub entry: String,
    /// The [labels](crate::values::labelled) that lead to it. Numbers would lead elsewhere once the game had added a key to a map.
    #[serde(default)]
    pub path: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// The text is read as the kind of value that is there.
    Type {
        spot: Spot,
        text: String,
    },
    Set {
        spot: Spot,
        json: String,
    },
    /// Without a value, the component gets its default.
    Add {
        id: Entity,
        entry: String,
        json: Option<String>,
    },
    Remove {
        id: Entity,
        entry: String,
    },
    Copy {
        id: Entity,
    },
    Despawn {
        id: Entity,
    },
    Send {
        entry: String,
        json: String,
    },
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Play,
    Pause,
    /// Pause after so many.
    Frames(u64),
    /// Pause after the next system that runs.
    System,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Past {
    Changes {
        frame: u64,
    },
    /// The last frame up to this one in which the value changed, and the systems that did it.
    Writers {
        spot: Spot,
        frame: u64,
    },
    Resume {
        frame: u64,
    },
    /// Compares with the file that was imported, or else with the frames that the last resume has left behind.
    Desync {
        file: bool,
        from: u64,
    },
}
