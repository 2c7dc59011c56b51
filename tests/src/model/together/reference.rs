//! The model: all that is known of each entity, in plain collections.

use super::world::*;
use ecs::AlsoDisabled;
use ecs::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, PartialEq, Debug)]
pub enum Doing {
    Idle,
    Walking(String),
    Dead(u32),
}

#[derive(Clone, Default, PartialEq, Debug)]
pub struct Facts {
    pub hp: Option<u32>,
    pub is_monster: bool,
    pub doing: Option<Doing>,
    pub word: Option<String>,
    /// `Entity::PLACEHOLDER` stands for any dead owner.
    pub owner: Option<Entity>,
    pub disabled: bool,
    pub ends_with_play: bool,
    pub children: Vec<Entity>,
    /// The other members of its group.
    pub squad: BTreeSet<Entity>,
    pub knows: BTreeSet<Entity>,
    pub afflicts: Option<Entity>,
}

impl Facts {
    /// The same with other ids. A link to an entity that has no new id is left out.
    pub fn renamed(&self, new: impl Fn(Entity) -> Option<Entity>) -> Self {
        Self {
            owner: self.owner.map(|owner| new(owner).unwrap_or(Entity::PLACEHOLDER)),
            children: self.children.iter().filter_map(|&e| new(e)).collect(),
            squad: self.squad.iter().filter_map(|&e| new(e)).collect(),
            knows: self.knows.iter().filter_map(|&e| new(e)).collect(),
            afflicts: self.afflicts.and_then(&new),
            ..self.clone()
        }
    }

    fn of(world: &Game, e: Entity) -> Self {
        let living = |owner| if world.contains(owner) { owner } else { Entity::PLACEHOLDER };
        let members = [
            world.get::<Idle>(e).map(|_| Doing::Idle),
            world.get::<Walking>(e).map(|walking| Doing::Walking(walking.0.clone())),
            world.get::<Dead>(e).map(|dead| Doing::Dead(dead.0)),
        ];
        assert!(members.iter().flatten().count() <= 1, "{e} is {members:?}");
        Self {
            hp: world.get::<Hp>(e).map(|hp| hp.0),
            is_monster: world.has::<Monster>(e),
            doing: members.into_iter().flatten().next(),
            word: world.get::<Word>(e).map(|word| word.0.clone()),
            owner: world.get::<Carried>(e).map(|carried| living(carried.0)),
            disabled: world.is_disabled(e),
            ends_with_play: world.has::<ecs::DespawnOnExit<Mode>>(e),
            children: world.tree::<Scene>().children(e).collect(),
            squad: world.groups::<Squad>().members(e).filter(|&other| other != e).collect(),
            knows: world.relation::<Knows>().targets(e).collect(),
            afflicts: world.relation::<Afflicts>().target(e),
        }
    }
}

#[derive(Clone, Default, Debug)]
pub struct Model(pub BTreeMap<Entity, Facts>);

impl Model {
    pub fn facts(&mut self, e: Entity) -> &mut Facts {
        self.0.get_mut(&e).expect("a living entity")
    }

    /// The entities whose facts pass the test, in ascending order.
    pub fn such(&self, test: impl Fn(&Facts) -> bool) -> Vec<Entity> {
        self.0.iter().filter(|(_, facts)| test(facts)).map(|(&e, _)| e).collect()
    }

    pub fn hps(&self) -> BTreeMap<Entity, u32> {
        self.0.iter().filter_map(|(&entity, facts)| Some((entity, facts.hp?))).collect()
    }

    /// `root` with all that is below it, and if asked for, all that afflicts any of those.
    pub fn family(&self, root: Entity, with_afflictions: bool) -> BTreeSet<Entity> {
        let (mut found, mut next) = (BTreeSet::new(), vec![root]);
        while let Some(e) = next.pop() {
            if found.insert(e) {
                next.extend(&self.0[&e].children);
                next.extend(self.such(|facts| with_afflictions && facts.afflicts == Some(e)));
            }
        }
        found
    }

    pub fn despawn(&mut self, root: Entity) {
        let gone = self.family(root, true);
        self.0.retain(|e, _| !gone.contains(e));
        let kept = |e| (!gone.contains(&e)).then_some(e);
        self.0.values_mut().for_each(|facts| *facts = facts.renamed(kept));
    }

    /// Adds those entities of `source` that `ids` lists, under their new ids.
    pub fn add_copies(&mut self, source: &Self, ids: &EntityMap) {
        self.0.extend(ids.iter().map(|(old, new)| (new, source.0[&old].renamed(|e| ids.get(e)))));
    }

    /// Adds the twins that `clone_entity` has made. Unlike other
    /// copies they keep their references, and their links, to the outside.
    pub fn add_twins(&mut self, twins: &BTreeMap<Entity, Entity>) {
        for (old, &new) in twins {
            let facts = self.0[old].renamed(|e| Some(twins.get(&e).copied().unwrap_or(e)));
            self.0.insert(new, Facts { squad: BTreeSet::new(), ..facts });
        }
        for (old, &new) in twins {
            for other in self.0[old].squad.clone() {
                self.merge(new, twins.get(&other).copied().unwrap_or(other));
            }
        }
        for (_, Facts { children, .. }) in
            self.0.iter_mut().filter(|(parent, _)| !twins.contains_key(parent))
        {
            *children = children
                .iter()
                .flat_map(|child| [child].into_iter().chain(twins.get(child)))
                .copied()
                .collect();
        }
    }

    pub fn merge(&mut self, a: Entity, b: Entity) {
        let all = BTreeSet::from_iter(
            [a, b].iter().flat_map(|e| self.0[e].squad.iter().chain([e])).copied(),
        );
        for &member in &all {
            self.facts(member).squad = all.iter().copied().filter(|&e| e != member).collect();
        }
    }

    /// Asserts that the world has these facts, and that all that it derives from them agrees.
    pub fn check(&self, world: &Game) {
        let sorted = |entities: &mut dyn Iterator<Item = Entity>| {
            Vec::from_iter(BTreeSet::from_iter(entities))
        };
        let all = world.query_filtered::<Entity, AlsoDisabled>();
        assert_eq!(sorted(&mut all.iter()), self.such(|_| true));
        let with_hp = world.query_filtered::<Entity, With<Hp>>();
        assert_eq!(sorted(&mut with_hp.iter()), self.such(|f| f.hp.is_some() && !f.disabled));
        let corpses = self.such(|f| matches!(f.doing, Some(Doing::Dead(_))));
        assert_eq!(Vec::from_iter(world.resource::<Corpses>().0.clone()), corpses);
        let mut by_word = self.such(|f| f.word.is_some() && !f.disabled);
        by_word.sort_by_key(|e| &self.0[e].word);
        assert_eq!(Vec::from_iter(world.index::<Word>().range(..)), by_word);

        for (&e, facts) in &self.0 {
            assert_eq!(&Facts::of(world, e), facts, "{e}");
            let carried = self.such(|f| f.owner == Some(e) && !f.disabled);
            assert_eq!(Vec::from_iter(world.index::<Carried>().get(&e)), carried);
            let known_by = sorted(&mut world.relation::<Knows>().sources(e));
            assert_eq!(known_by, self.such(|f| f.knows.contains(&e)));
        }
    }
}
