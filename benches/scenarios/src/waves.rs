//! A wave of a battle. Entities die and catch fire frame after frame, and only at its end are the
//! dead replaced and the fires put out. So, unlike those of `frame`, its holes and changes last.

use crate::scenario::populate;
use crate::{Ecs, MEDIUM, Rng, Scenario};
use harness::{Case, with_reset};

/// The frames of one wave.
pub const WAVE_FRAMES: usize = 30;
const DEATHS_PER_FRAME: usize = MEDIUM / 100;
const FIRES_PER_FRAME: usize = MEDIUM / 500;
/// How often a frame runs its three queries.
const SUBSTEPS: usize = 4;

struct Battle<E: Ecs> {
    world: E,
    /// The two lists below name entities by their places in this one.
    ids: Vec<E::Id>,
    /// Those that die in the next wave, in order, each with the kind of its replacement.
    casualties: Vec<(usize, u8)>,
    /// Those that catch fire in it, in order. None of them dies.
    fires: Vec<usize>,
    rng: Rng,
}

/// Each run is one wave, with other casualties and fires than the last.
pub(crate) fn case<E: Ecs>() -> Case {
    let (mut world, mut rng) = (E::empty(Scenario::Frame), Rng(7));
    let ids = populate(&mut world, (0..MEDIUM).map(|_| rng.below(4) as u8));
    let battle = Battle { world, ids, casualties: Vec::new(), fires: Vec::new(), rng };
    with_reset(battle, Battle::plan, Battle::fight, |b| b.world.marks())
}

impl<E: Ecs> Battle<E> {
    fn plan(&mut self) {
        let mut unharmed = (0..MEDIUM).collect();
        let dying = self.rng.take(&mut unharmed, WAVE_FRAMES * DEATHS_PER_FRAME);
        self.casualties = dying.into_iter().map(|i| (i, self.rng.below(4) as u8)).collect();
        self.fires = self.rng.take(&mut unharmed, WAVE_FRAMES * FIRES_PER_FRAME);
    }

    fn fight(&mut self) {
        let Self { world, ids, casualties, fires, .. } = self;
        for frame in 0..WAVE_FRAMES {
            let dying = &casualties[frame * DEATHS_PER_FRAME..][..DEATHS_PER_FRAME];
            world.despawn_each(dying.iter().map(|&(i, _)| ids[i]));
            let igniting = &fires[frame * FIRES_PER_FRAME..][..FIRES_PER_FRAME];
            world.insert_burning(igniting.iter().map(|&i| (i, ids[i])));

            for _ in 0..SUBSTEPS {
                world.integrate();
                world.burn_and_heal();
            }
        }
        world.remove_burning(fires.iter().map(|&i| ids[i]));
        world.spawn_kinds(casualties, |i, id| ids[i] = id);
    }
}
