//! Loading a save into a world whose declaration has changed since.

use super::formats::Format;
use super::sample::*;
use ecs::Loader;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

world! {
    #[world(serde)]
    struct Earlier { components { Position, Health } resources { Score } events { Hit } }
}

/// It has one entity, `0v1`, and a cursor in each log.
fn old() -> Earlier {
    let mut world = Earlier::with_resources((Score(7),));
    let entity = world.spawn((Position { x: 1.0, y: 2.0 }, Health(3)));
    world.run_as("watch", |_: Removed<Health>, _: EventReader<Hit>| {});
    world.send(Hit(entity));
    world
}

#[test]
fn entries_may_be_added_and_reordered() {
    world! {
        #[world(serde)]
        struct Later {
            components { Name, Health, Tree<Scene>, Position }
            resources { u8, Score }
            events { Ping, Hit }
        }
    }
    for format in Format::ALL {
        let mut world: Later = format.convert(&old());
        assert_eq!(world.get(id(0, 1)), Some(&Position { x: 1.0, y: 2.0 }));
        assert_eq!(world.get(id(0, 1)), Some(&Health(3)));
        assert_eq!((world.resource(), world.resource()), (&Score(7), &0_u8));
        assert_eq!(world.query::<&Name>().count(), 0);
        let unread = |hits: EventReader<Hit>, pings: EventReader<Ping>| (hits.len(), pings.len());
        assert_eq!(world.run_as("watch", unread), (1, 0));
    }
}

#[test]
fn a_new_resource_without_a_default_is_an_error() {
    #[derive(Serialize, Deserialize)]
    struct Seed(u64);
    world! { #[world(serde)] struct Later { resources { Seed } } }
    world! { #[world(serde)] struct Bare {} }
    for format in Format::WITH_LOADER {
        let error = load_with!(Loader::new(), format, &format.save(&Bare::new()) => Later).err();
        assert_eq!(error.unwrap(), "the save lacks the resource `Seed`, which has no default");
        let saved = Later::with_resources((Seed(9),));
        assert_eq!(format.convert::<Later>(&saved).resource::<Seed>().0, 9);
    }
}

world! {
    #[world(serde)]
    struct Renamed {
        components { #[alias = "Position"] at: Position, #[alias = "Health"] hp: Health }
        resources { #[alias = "Score"] points: Score }
        events { #[alias = "Hit"] blow: Hit }
    }
}

#[test]
fn an_alias_finds_a_renamed_entry_and_its_change_state() {
    for format in Format::ALL {
        let mut world: Renamed = format.convert(&old());
        assert_eq!((world.get(id(0, 1)), world.resource()), (Some(&Health(3)), &Score(7)));
        let unread = |changed: Query<(), Changed<Health>>, hits: EventReader<Hit>| {
            (changed.count(), hits.len())
        };
        assert_eq!(world.run_as("watch", unread), (0, 1));
    }
}

#[test]
fn an_entry_under_both_its_name_and_its_alias_is_an_error() {
    let mut save = serde_json::to_value(old()).unwrap();
    save["resources"]["points"] = 1.into();
    let error = serde_json::from_value::<Renamed>(save).err().unwrap();
    assert_eq!(error.to_string(), "the resource `points` is listed twice");
}

world! { #[world(serde)] struct Less { components { Position } } }

#[test]
fn a_removed_entry_is_an_error_that_names_it() {
    let expected = "the world `Less` has no component `Health`";
    for format in Format::WITH_LOADER {
        let save = format.save(&old());
        let error = load_with!(Loader::new(), format, &save => Less).err().unwrap();
        assert!(error.contains(expected), "{error}");
        let error = format.load::<Less>(&save).err().unwrap();
        assert!(error.contains(expected) || format == Format::Postcard, "{error}");
    }
}

#[test]
fn text_skips_removed_entries_on_request() {
    let mut loader = Loader::new().skip_unknown(true);
    for format in [Format::Json, Format::Ron] {
        let world = load_with!(loader, format, &format.save(&old()) => Less).unwrap();
        assert_eq!(world.get(id(0, 1)), Some(&Position { x: 1.0, y: 2.0 }));
        assert_eq!(loader.skipped(), ["Health", "Score", "Hit"]);
    }
}

#[test]
fn postcard_skips_only_what_has_no_values() {
    world! { #[world(serde)] struct Kept { resources { Score } } }
    let (mut loader, format) = (Loader::new().skip_unknown(true), Format::Postcard);
    let empty = format.save(&Earlier::with_resources((Score(7),)));
    assert_eq!(load_with!(loader, format, &empty => Kept).unwrap().resource::<Score>().0, 7);
    assert_eq!(loader.skipped(), ["Position", "Health", "Hit"]);

    let error = load_with!(loader, format, &format.save(&old()) => Less).err().unwrap();
    assert!(error.starts_with("cannot skip the component `Health`"), "{error}");
    assert!(loader.skipped().is_empty());
}

#[test]
fn an_entry_that_has_become_transient_is_skipped() {
    world! {
        #[world(serde)]
        struct Later {
            components { Position, #[transient] Health }
            resources { #[transient] Score }
            events { #[transient] Hit }
        }
    }
    let mut loader = Loader::new();
    let world = load_with!(loader, Format::Json, &Format::Json.save(&old()) => Later).unwrap();
    assert!(world.has::<Position>(id(0, 1)) && !world.has::<Health>(id(0, 1)));
    assert_eq!(world.resource::<Score>().0, 0);
    assert_eq!(loader.skipped(), ["Health", "Score", "Hit"]);
}

#[test]
fn a_component_may_change_its_storage_and_lose_or_gain_tracking() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(sparse)]
    #[serde(rename = "Health")]
    struct Plain(u32);
    world! {
        #[world(serde)]
        struct Later { components { Position, Health: Plain } resources { Score } events { Hit } }
    }
    for format in Format::ALL {
        let untracked: Later = format.convert(&old());
        assert_eq!(untracked.get::<Plain>(id(0, 1)).unwrap().0, 3);

        let mut tracked: Earlier = format.convert(&untracked);
        let added = |added: Query<Entity, Added<Health>>| added.count();
        assert_eq!([(); 2].map(|()| tracked.run_as("watch", added)), [1, 0]);
    }
}

#[test]
fn a_value_of_another_type_is_an_error_that_names_its_entry() {
    world! { #[world(serde)] struct Later { components { Position: Name } } }
    let save = Format::Json.save(&old());
    let error = load_with!(Loader::new(), Format::Json, &save => Later).err().unwrap();
    assert!(error.starts_with("cannot read the component `Position`: invalid type"), "{error}");
}
