//! What a world must do, in maps and lists. It knows nothing of blocks, links or ticks.

use super::ops::{Change, Place, READERS, Verb};
use super::world::*;
use ecs::{Entity, NoSuchEntity, TreeError};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

/// What a reader has yet to see of one component.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Unread {
    pub added: BTreeSet<Entity>,
    pub changed: BTreeSet<Entity>,
    pub removed: Vec<Entity>,
}

#[derive(Clone, Default)]
pub struct Column {
    pub values: BTreeMap<Entity, u32>,
    /// The order of a sparse column.
    pub order: Vec<Entity>,
    /// One for each reader of a tracked column.
    pub unread: Vec<Unread>,
}

#[derive(Clone, Default)]
pub struct Forest {
    pub parents: BTreeMap<Entity, Entity>,
    pub children: BTreeMap<Entity, Vec<Entity>>,
}

impl Forest {
    pub fn children(&self, entity: Entity) -> Vec<Entity> {
        self.children.get(&entity).cloned().unwrap_or_default()
    }

    /// The entity and all that is above it.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |e| self.parents.get(e).copied())
    }

    fn attach(&mut self, place: Place, other: Entity, child: Entity) -> Result<(), TreeError> {
        let parent = match place {
            Place::First | Place::Last => other,
            _ => *self.parents.get(&other).ok_or(TreeError::NoParent(other))?,
        };
        if self.lineage(parent).any(|above| above == child) {
            return Err(TreeError::Cycle { parent, child });
        }
        if other != child {
            self.detach(child);
            self.parents.insert(child, parent);
            let children = self.children.entry(parent).or_default();
            let index = match place {
                Place::First => 0,
                Place::Last => children.len(),
                Place::Before => index_of(children, other),
                Place::After => index_of(children, other) + 1,
            };
            children.insert(index, child);
        }
        Ok(())
    }

    fn detach(&mut self, child: Entity) {
        if let Some(parent) = self.parents.remove(&child) {
            self.children.entry(parent).or_default().retain(|&other| other != child);
        }
    }

    fn unlink(&mut self, entity: Entity) {
        self.detach(entity);
        for child in self.children.remove(&entity).unwrap_or_default() {
            self.parents.remove(&child);
        }
    }
}

fn index_of(list: &[Entity], entity: Entity) -> usize {
    list.iter().position(|&e| e == entity).expect("the entity is listed")
}

#[derive(Clone)]
pub struct Model {
    pub alive: BTreeSet<Entity>,
    /// The newest id of each slot.
    pub newest: BTreeMap<u32, Entity>,
    pub columns: Vec<Column>,
    pub forests: [Forest; 2],
    /// No two overlap. An entity that is in none is alone.
    pub groups: Vec<BTreeSet<Entity>>,
    pub unread_notes: [VecDeque<u32>; READERS],
    /// The calls that hooks must have had.
    pub calls: Vec<Call>,
    /// The ids for hooks to spawn with.
    pub supply: VecDeque<Entity>,
    /// What hooks have asked for.
    asked: VecDeque<Change>,
}

impl Model {
    pub fn new() -> Self {
        let column = |kind: &Kind| Column {
            unread: vec![Unread::default(); if kind.is_tracked() { READERS } else { 0 }],
            ..Column::default()
        };
        Self {
            alive: BTreeSet::new(),
            newest: BTreeMap::new(),
            columns: KINDS.iter().map(column).collect(),
            forests: Default::default(),
            groups: Vec::new(),
            unread_notes: Default::default(),
            calls: Vec::new(),
            supply: VecDeque::new(),
            asked: VecDeque::new(),
        }
    }

    pub fn column(&self, kind: Kind) -> &Column {
        &self.columns[kind as usize]
    }

    pub fn column_mut(&mut self, kind: Kind) -> &mut Column {
        &mut self.columns[kind as usize]
    }

    pub fn get(&self, entity: Entity, kind: Kind) -> Option<u32> {
        self.column(kind).values.get(&entity).copied()
    }

    pub fn group(&self, entity: Entity) -> BTreeSet<Entity> {
        let group = self.groups.iter().find(|group| group.contains(&entity));
        group.cloned().unwrap_or_else(|| self.alive.get(&entity).into_iter().copied().collect())
    }

    /// How many counted values the world holds.
    pub fn counted(&self) -> usize {
        KINDS.iter().filter(|kind| kind.is_counted()).map(|&k| self.column(k).values.len()).sum()
    }

    pub fn check(&self, entity: Entity) -> Result<(), NoSuchEntity> {
        self.alive.contains(&entity).then_some(()).ok_or(NoSuchEntity(entity))
    }

    /// Takes on an id from the world, which must be one that it has not given before.
    pub fn admit(&mut self, entity: Entity) {
        if let Some(last) = self.newest.insert(entity.index(), entity) {
            assert!(last < entity && !self.alive.contains(&last), "{entity} came after {last}");
        }
        self.alive.insert(entity);
    }

    /// Inserts or overwrites a value, without hooks.
    pub fn put(&mut self, entity: Entity, kind: Kind, value: u32) {
        let column = self.column_mut(kind);
        let is_new = column.values.insert(entity, if kind.is_tag() { 0 } else { value }).is_none();
        column.order.extend((is_new && kind.is_sparse()).then_some(entity));
        for unread in &mut column.unread {
            unread.added.extend(is_new.then_some(entity));
            unread.changed.insert(entity);
        }
    }

    /// Removes a value, without hooks.
    pub fn take(&mut self, entity: Entity, kind: Kind) -> Option<u32> {
        let column = self.column_mut(kind);
        let value = column.values.remove(&entity)?;
        if kind.is_sparse() {
            column.order.swap_remove(index_of(&column.order, entity));
        }
        for unread in &mut column.unread {
            unread.added.remove(&entity);
            unread.changed.remove(&entity);
            unread.removed.push(entity);
        }
        Some(value)
    }

    pub fn get_or_insert(&mut self, e: Entity, kind: Kind, v: u32) -> Result<u32, NoSuchEntity> {
        self.check(e)?;
        Ok(self.get(e, kind).unwrap_or_else(|| {
            self.put(e, kind, v);
            self.column(kind).values[&e]
        }))
    }

    pub fn send(&mut self, note: u32) {
        self.unread_notes.iter_mut().for_each(|unread| unread.push_back(note));
    }

    /// Takes on another model's state as a rollback does.
    pub fn roll_back_to(&mut self, source: &Self) {
        let mut kept = mem::take(&mut self.column_mut(Kind::Cache).values);
        self.clone_from(source);
        kept.retain(|entity, _| source.alive.contains(entity));
        self.column_mut(Kind::Cache).values = kept;
    }

    pub fn forget_transients(&mut self) {
        self.column_mut(Kind::Cache).values.clear();
    }

    /// Takes an entity out of its trees and its group.
    pub fn isolate(&mut self, entity: Entity) {
        self.forests.iter_mut().for_each(|forest| forest.unlink(entity));
        self.leave(entity);
    }

    /// `order` is the world's order of iteration.
    pub fn clear(&mut self, order: Vec<Entity>) {
        for entity in order {
            self.despawn(entity, &mut BTreeSet::new());
        }
        self.settle();
        self.unread_notes = Default::default();
    }

    /// Makes a change, and then those that hooks ask for. Returns the value that it removes.
    pub fn apply(&mut self, change: Change) -> Result<Option<u32>, TreeError> {
        let result = self.make(change);
        self.settle();
        result
    }

    /// The same for a command. Returns the error that it is refused with.
    pub fn apply_command(&mut self, change: Change) -> Option<TreeError> {
        let refusal = self.make_command(change);
        self.settle();
        refusal
    }

    fn settle(&mut self) {
        while let Some(change) = self.asked.pop_front() {
            self.make_command(change);
        }
    }

    fn make_command(&mut self, change: Change) -> Option<TreeError> {
        match (self.make(change).err()?, change.verb) {
            (TreeError::NoSuchEntity(_), _) if !self.alive.contains(&change.target) => None,
            (TreeError::NoSuchEntity(_), Verb::Attach(_, Place::First | Place::Last)) => {
                self.despawn(change.target, &mut BTreeSet::new());
                None
            }
            (TreeError::NoSuchEntity(_), Verb::Merge) => None,
            (error, _) => Some(error),
        }
    }

    fn make(&mut self, Change { verb, target, other }: Change) -> Result<Option<u32>, TreeError> {
        match verb {
            Verb::Spawn(shape, value) => {
                self.admit(target);
                self.insert(target, &[shape], value);
            }
            Verb::Insert(shape, value) => {
                self.check(target)?;
                self.insert(target, &[shape], value);
            }
            Verb::Remove(kind) => {
                if kind == Kind::Hooked {
                    self.hook(Hook::Remove, target);
                }
                return Ok(self.take(target, kind));
            }
            Verb::Build(shapes, value) => {
                self.admit(target);
                self.insert(target, &shapes, value);
            }
            Verb::RemoveBundle(shape) => {
                self.check(target)?;
                let kinds = with_shape!(shape, B => B::kinds());
                if kinds.contains(&Kind::Hooked) {
                    self.hook(Hook::Remove, target);
                }
                kinds.into_iter().for_each(|kind| _ = self.take(target, kind));
            }
            Verb::Despawn => {
                self.check(target)?;
                self.despawn(target, &mut BTreeSet::new());
            }
            Verb::Attach(tree, place) => {
                self.check(other).and(self.check(target))?;
                self.forests[tree as usize].attach(place, other, target)?;
            }
            Verb::Detach(tree) => self.forests[tree as usize].detach(target),
            Verb::Unlink(tree) => self.forests[tree as usize].unlink(target),
            Verb::Merge => {
                self.check(target).and(self.check(other))?;
                let merged = &self.group(target) | &self.group(other);
                self.groups.retain(|group| group.is_disjoint(&merged));
                self.groups.push(merged);
            }
            Verb::Leave => self.leave(target),
        }
        Ok(None)
    }

    fn leave(&mut self, entity: Entity) {
        self.groups.iter_mut().for_each(|group| _ = group.remove(&entity));
        self.groups.retain(|group| group.len() > 1);
    }

    fn insert(&mut self, entity: Entity, shapes: &[Shape], value: u32) {
        let kinds = shapes.iter().flat_map(|&shape| with_shape!(shape, B => B::kinds()));
        let mut inserted = Vec::from_iter(kinds);
        if inserted.contains(&Kind::Hooked) {
            self.hook(Hook::Replace, entity);
        }
        inserted.iter().for_each(|&kind| self.put(entity, kind, value));
        let mut hooked = false;
        while let Some(kind) = inserted.pop() {
            hooked |= kind == Kind::Hooked;
            for &required in kind.requires() {
                if self.get(entity, required).is_none() {
                    self.put(entity, required, 0);
                    inserted.push(required);
                }
            }
        }
        if hooked {
            self.hook(Hook::Insert, entity);
        }
    }

    /// `reached` ends the cycles that two trees can form between them.
    fn despawn(&mut self, entity: Entity, reached: &mut BTreeSet<Entity>) {
        if self.alive.contains(&entity) && reached.insert(entity) {
            for child in self.forests.each_ref().map(|forest| forest.children(entity)).concat() {
                self.despawn(child, reached);
            }
            self.hook(Hook::Remove, entity);
            self.isolate(entity);
            KINDS.iter().for_each(|&kind| _ = self.take(entity, kind));
            self.alive.remove(&entity);
        }
    }

    /// Does what `Hooked`'s hook does, if the entity has that component.
    fn hook(&mut self, hook: Hook, entity: Entity) {
        let Some(value) = self.get(entity, Kind::Hooked) else { return };
        let parent = self.forests[Which::Scene as usize].parents.get(&entity).copied();
        let call = Call { hook, entity, value, parent, rare: self.get(entity, Kind::Rare) };
        self.calls.push(call);
        self.send(value);
        if let Some(parent) = parent.filter(|&parent| self.get(parent, Kind::Watched).is_some()) {
            self.put(parent, Kind::Watched, value);
        }
        if let Some(mut change) = call.reaction() {
            if let Verb::Spawn(..) = change.verb {
                change.target = self.supply.pop_front().expect("the world's hook has spawned too");
            }
            self.asked.push_back(change);
        }
    }

    pub fn read_changes(&mut self, kind: Kind, reader: usize) -> Unread {
        mem::take(&mut self.column_mut(kind).unread[reader])
    }
}
