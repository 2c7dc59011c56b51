//! Finding entities through a query.

use ecs::prelude::*;
use ecs::{LookupError, SingleError};

#[derive(Component)]
struct Hidden;

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Hidden } } }

    /// Three entities that match `Without<Hidden>`, one that is hidden and one without a `C`.
    fn five() -> (Game, [Entity; 5]) {
        let mut world = Game::new();
        let [a, b, c] = [0, 1, 2].map(|n| world.spawn(C::new(n)));
        let ids = [a, b, c, world.spawn((C::new(3), Hidden)), world.spawn(())];
        (world, ids)
    }

    fn shown(world: &mut Game) -> Query<'_, &'static mut C, Without<Hidden>> {
        world.query_filtered_mut()
    }

    #[test]
    fn a_lookup_heeds_the_terms_and_the_filter() {
        let (mut world, [_, b, _, hidden, bare]) = five();
        let mut query = shown(&mut world);
        C::set(query.get_mut(b).unwrap(), 9);
        assert_eq!(query.get(b), Some(&C::new(9)));
        for e in [hidden, bare] {
            assert!(!query.contains(e) && query.get(e).is_none() && query.get_mut(e).is_none());
        }
    }

    #[test]
    fn a_disjoint_lookup_gives_items_in_the_order_asked() {
        let (mut world, [a, b, c, ..]) = five();
        let mut query = shown(&mut world);
        let [third, first] = query.get_disjoint_mut([c, a]).unwrap();
        assert_eq!((&*third, &*first), (&C::new(2), &C::new(0)));
        C::set(third, 12);
        C::set(first, 10);
        assert!(query.get_disjoint_mut([]).is_ok());
        assert_eq!([a, b, c].map(|e| query.get(e).unwrap().number()), *C::numbers([10, 1, 12]));
    }

    #[test]
    fn a_disjoint_lookup_says_which_id_is_wrong_and_why() {
        let (mut world, [a, b, stale, hidden, bare]) = five();
        world.despawn(stale).unwrap();
        let live = world.spawn(C::new(5));
        assert_eq!(live.index(), stale.index());
        let mut error = |ids| shown(&mut world).get_disjoint_mut::<3>(ids).err();
        assert_eq!(error([a, b, a]), Some(LookupError::Repeated(a)));
        assert_eq!(error([a, live, stale]), Some(LookupError::NoSuchEntity(stale)));
        assert_eq!(error([stale, live, a]), Some(LookupError::NoSuchEntity(stale)));
        assert_eq!(error([a, hidden, b]), Some(LookupError::NoMatch(hidden)));
        assert_eq!(error([a, b, bare]), Some(LookupError::NoMatch(bare)));
    }

    #[test]
    fn single_needs_exactly_one_match() {
        let (mut world, [a, b, c, ..]) = five();
        world.despawn(b).unwrap();
        assert_eq!(shown(&mut world).single().err(), Some(SingleError::Several(a, c)));
        world.despawn(a).unwrap();
        C::set(shown(&mut world).single_mut().unwrap(), 9);
        assert_eq!(shown(&mut world).single(), Ok(&C::new(9)));
        world.despawn(c).unwrap();
        assert_eq!(shown(&mut world).single_mut().err(), Some(SingleError::None));
    }

    #[test]
    fn the_others_leave_out_the_entity_that_is_held() {
        let (mut world, [a, b, c, hidden, _]) = five();
        let mut query = world.query_filtered_mut::<(Entity, &mut C), Without<Hidden>>();
        assert!(query.get_mut_and_others(hidden).is_none());
        let ((held, _), others) = query.get_mut_and_others(b).unwrap();
        assert_eq!((held, others.count()), (b, 2));
        assert!(others.get(b).is_none() && others.get(hidden).is_none());
        assert_eq!(Vec::from_iter(others), [(a, &C::new(0)), (c, &C::new(2))]);
        let runs = others.iter().slices().flat_map(|(ids, _)| ids);
        assert_eq!(Vec::from_iter(runs), [a, c]);
    }
);

#[test]
fn the_errors_name_their_entities() {
    let [a, b] = [3, 4].map(|index| Entity::from_bits(1 << 32 | index).unwrap());
    assert_eq!(LookupError::NoSuchEntity(a).to_string(), "no such entity: 3v1");
    assert_eq!(LookupError::NoMatch(a).to_string(), "entity 3v1 does not match the query");
    assert_eq!(LookupError::Repeated(a).to_string(), "entity 3v1 is asked for more than once");
    let several = SingleError::Several(a, b).to_string();
    assert_eq!(several, "the query matches several entities: 3v1, 4v1");
}
