//! Entities outside a world, and the ways in and out.
//!
//! A prefab numbers its entities from 0, and that number is called an entity's row.

mod commands;
mod extract;
mod instantiate;
mod traits;

use super::Lists;
use crate::entity::{Entity, IdList};
use crate::layout::Shape;
use crate::raw::Schema;
use crate::schema::LinkEdit;
use crate::world::shape_of;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// Entities of the world `W`, with their components and the links among them, outside any
/// world. [`Prefabs`](crate::Prefabs) has the methods that make and use one.
///
/// It is `Clone` and `PartialEq` if the world is. With `#[world(serde)]` it is `Serialize` and
/// `Deserialize`, by the names of entries, so it can be written by hand, and loads as the prefab of
/// any world that has those entries. All of these leave out transient components.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone)] struct Hull(u32);
/// #[derive(Component, Clone)] struct Serves(Entity);
/// world! { #[derive(Clone)] struct Game { components { Hull, Serves } } }
///
/// let mut workshop = Game::new();
/// let ship = workshop.spawn(Hull(9));
/// let crew = workshop.spawn(Serves(ship));
/// let prefab: Prefab<Game> = workshop.extract([ship, crew]);
///
/// let mut world = Game::new();
/// for _ in 0..3 {
///     let new = world.instantiate(&prefab);
///     assert_eq!(world.get::<Serves>(new[crew]).unwrap().0, new[ship]);
/// }
/// ```
pub struct Prefab<W: Schema> {
    pub(crate) structure: Structure,
    pub(crate) values: Lists<W>,
}

/// All of a prefab but the values of its components.
#[derive(Clone)]
pub(crate) struct Structure {
    /// The id that each entity had, by which the values refer to it. Each map from the prefab shares it.
    pub ids: Arc<IdList>,
    /// The rows that are disabled, in ascending order.
    pub disabled: Vec<u32>,
    /// By ascending column.
    links: Vec<Links>,
    /// Whether the entities have been in a world, where their hooks have run and their requirements have been met.
    pub copied: bool,

    // The rest follows from the prefab, and is kept so that it is worked out only once.
    shapes: Vec<Shape>,
    /// The components, other than links, that have hooks or requirements.
    with_lifecycle: Vec<Cell>,
}

/// What a prefab has of one tree, grouping or relation.
#[derive(Clone, PartialEq)]
pub(crate) struct Links {
    pub column: usize,
    /// The entities that have the component, in ascending order.
    pub rows: Vec<u32>,
    /// What makes their links, by the prefab's ids and by outside ones.
    pub edits: Vec<LinkEdit>,
}

/// One component of one entity.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    row: u32,
    pub column: usize,
    /// How many entities before this one have the component.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub place: usize,
}

impl<W: Schema> Prefab<W> {
    pub(crate) fn new(
        ids: Arc<IdList>,
        disabled: Vec<u32>,
        links: Vec<Links>,
        mut values: Lists<W>,
        copied: bool,
    ) -> Self {
        values.sort();
        let structure = Structure {
            ids,
            disabled,
            links,
            copied,
            shapes: Vec::new(),
            with_lifecycle: Vec::new(),
        };
        let mut prefab = Self { structure, values };
        let cells = prefab.cells();
        for of_one in by_row(&cells, prefab.len()) {
            prefab.structure.shapes.push(shape_of::<W>(&mut of_one.iter().map(|cell| cell.column)));
        }
        let has_lifecycle = |cell: &Cell| {
            let behaviour = &W::ENTRIES[cell.column].behaviour;
            behaviour.has_lifecycle() && !behaviour.is_link()
        };
        prefab.structure.with_lifecycle = cells.into_iter().filter(has_lifecycle).collect();
        prefab
    }

    /// Every component of every entity, by row and then by column.
    pub(crate) fn cells(&self) -> Vec<Cell> {
        let links = self.structure.links.iter().map(|links| (links.column, links.rows.as_slice()));
        let values =
            self.values.iter().map(|listed| (listed.values.entry(), listed.rows.as_slice()));
        let mut cells = Vec::new();
        for (column, rows) in values.chain(links) {
            cells.extend(rows.iter().enumerate().map(|(place, &row)| Cell { row, column, place }));
        }
        cells.sort_unstable_by_key(|cell| (cell.row, cell.column));
        cells
    }

    /// The ids by which the prefab knows its entities, which an [`EntityMap`](super::EntityMap) turns into those of an
    /// instance. They are in the order asked for or written, and then come those that they own.
    #[must_use]
    pub fn entities(&self) -> &[Entity] {
        self.structure.ids.as_slice()
    }

    /// The number of entities.
    #[must_use]
    pub fn len(&self) -> usize {
        self.entities().len()
    }

    /// Whether there is no entity.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// The cells of each of the first `rows` rows.
pub(crate) fn by_row(mut cells: &[Cell], rows: usize) -> impl ExactSizeIterator<Item = &[Cell]> {
    (0..rows as u32).map(move |row| {
        let count = cells.iter().take_while(|cell| cell.row == row).count();
        cells.split_off(..count).expect("they have been counted")
    })
}
