//! The checksum of a world: a hash of all that a save holds, and of nothing else.
//!
//! It is made of sums of the hashes of chunks. The world keeps those, and works one out again only if its stamp has changed.

use crate::bits::{BLOCK, Ones};
use crate::change::Cursor;
use crate::entity::{EntityTable, IdTable, Slot};
use crate::format::codec::{Persistent, hash_values};
use crate::layout::{Allocator, Compaction};
use crate::raw::{AnyLog, Directory, ValueRef, WorldState, is_trusted, state};
use crate::schema::EntryKind;
use crate::snapshot::{self, ChecksumError, Hasher};
use crate::stamps::{Chunks, EntryMemo, Memo, Memos};

pub fn checksum<W: Persistent>(world: &W) -> Result<u64, ChecksumError> {
    snapshot::checksum(&hash_world(state(world))?)
}

/// The one number as which a world is serialised for a checksum.
pub(super) fn hash_world<W: Persistent>(state: &WorldState<W>) -> Result<u64, ChecksumError> {
    let mut hasher = Hasher::NEW;
    state.memos.with(|memos| {
        state.with_roster(|entities, allocator| {
            hasher.add(hash_roster(entities, allocator, memos));
            for word in
                Compaction::save(state.compaction.as_ref(), entities, allocator, &state.store)
            {
                hasher.add(word.into());
            }
        });
        // Entries and cursors count by their names, in any order.
        let mut sum = 0_u64;
        for (entry, info) in W::ENTRIES.iter().enumerate().filter(|(_, info)| !info.transient) {
            sum = sum.wrapping_add(named(info.name, hash_entry(state, entry, memos.entry(entry))?));
        }
        for cursor in state.cursors.lasting() {
            sum = sum.wrapping_add(hash_cursor(cursor, |entry| {
                (!W::ENTRIES[entry].transient).then_some(W::ENTRIES[entry].name)
            }));
        }
        Ok(hasher.add(sum).add(state.clock).finish())
    })
}

fn named(name: &str, hash: u64) -> u64 {
    { Hasher::NEW }.add_bytes(name.as_bytes()).add(hash).finish()
}

/// `name_of` gives the name of an entry that is not transient.
fn hash_cursor(cursor: &Cursor, name_of: fn(usize) -> Option<&'static str>) -> u64 {
    let mut hasher = Hasher::NEW;
    for bookmark in cursor.bookmarks() {
        name_of(bookmark.entry)
            .into_iter()
            .for_each(|name| _ = hasher.add(named(name, bookmark.next)));
    }
    named(cursor.name(), hasher.add(cursor.last_run.lasting).add(cursor.runs.into()).finish())
}

fn hash_roster(entities: &EntityTable, allocator: &Allocator, memos: &mut Memos) -> u64 {
    let [of_blocks, of_disabled, of_ids @ ..] = memos.tables::<{ 2 + 2 * IdTable::ALL.len() }>();
    let (stamps, each_word) = allocator.chunks();
    let blocks = of_blocks.refresh(stamps, 0, &mut |chunk| {
        let mut hasher = Hasher::NEW;
        each_word(chunk, &mut |word| _ = hasher.add(word));
        Some(hasher.add(chunk as u64).finish())
    });
    let masks = entities.disabled().masks();
    let disabled = of_disabled.refresh(masks.sealed(), 0, &mut |chunk| {
        let some = (chunk as u64 * BLOCK as u64..)
            .zip(masks.run(chunk..chunk + 1))
            .filter(|&(_, &mask)| mask != 0);
        Some(some.map(|(block, &mask)| Hasher::of(block, mask)).fold(0, u64::wrapping_add))
    });

    let (ids, mut sum) = (entities.id_tables(), 0_u64);
    let (held, floor) = (|block| allocator.held(block), ids.floor());
    for (table, [of_living, of_free]) in IdTable::ALL.into_iter().zip(of_ids.as_chunks_mut().0) {
        // Which of the far ids count depends on how far the other tables reach.
        let reach = if matches!(table, IdTable::Far) { ids.len() as u64 } else { 0 };
        let mut add = |memo: &mut Memo, context, is_free: bool| {
            let hash = memo.refresh(ids.sealed(table), context, &mut |chunk| {
                let mut sum = 0_u64;
                if is_free && matches!(table, IdTable::InPlace) && held(chunk) == !0 {
                    return Some(0);
                }
                ids.each_in(table, chunk, &held, |slot, id| {
                    if slot.is_none() == is_free && (!is_free || id.generation() > floor) {
                        sum = sum.wrapping_add(Hasher::of(
                            id.to_bits(),
                            slot.map_or(u64::MAX, |slot| slot.number() as u64),
                        ));
                    }
                });
                Some(sum)
            });
            sum = sum.wrapping_add(hash.unwrap_or(0));
        };
        add(of_living, reach, false);
        add(of_free, reach << 32 | u64::from(floor.get()), true);
    }
    let [blocks, disabled] = [blocks, disabled].map(Option::unwrap_or_default);
    { Hasher::NEW }.add(blocks).add(disabled).add(sum).add(entities.despawns()).finish()
}

fn hash_entry<W: Persistent>(
    state: &WorldState<W>,
    entry: usize,
    memo: &mut EntryMemo,
) -> Result<u64, ChecksumError> {
    let (store, trusted, mut error) = (&state.store, is_trusted::<W>(entry), None);
    // A hash of the values that `each` shows. If one cannot be serialised, the error is kept.
    let mut hash = |mut hasher: Hasher, each: &dyn Fn(&mut dyn FnMut(usize, ValueRef<'_, W>))| {
        each(&mut |_, values| {
            error = error.take().or_else(|| hash_values(values, &mut hasher).err())
        });
        error.is_none().then(|| hasher.finish())
    };
    let hashed = match W::ENTRIES[entry].kind() {
        EntryKind::Resource => {
            let stamp = store.resource_stamp(entry).seal(trusted);
            let value = memo.resource(stamp, &mut |()| {
                hash(Hasher::NEW, &|show| show(0, store.resource_value(entry)))
            });
            value.map(|value| {
                Hasher::of(value, if W::ENTRIES[entry].watched { store.lent(entry) } else { 0 })
            })
        }
        EntryKind::Event => {
            let mut item = |number| {
                hash(*{ Hasher::NEW }.add(number), &|show| show(0, store.event(entry, number)))
            };
            store.log(entry).and_then(|log| hash_log(log, trusted, memo, &mut item))
        }
        _ => {
            let column = store.directory(entry);
            let mut values = |block| {
                hash(hash_block(column, block), &|show| store.each_run(entry, block, !0, show))
            };
            let values = memo.blocks.refresh(column.sealed(trusted), 0, &mut values);
            values.map(|values| Hasher::of(values, hash_order_and_removals(column, memo)))
        }
    };
    error.map_or(Ok(hashed.unwrap_or(0)), Err)
}

/// A hasher that has had all of a block but its values.
fn hash_block(column: &Directory, block: usize) -> Hasher {
    let (mut hasher, mask) = (Hasher::NEW, column.mask(block));
    hasher.add(block as u64).add(mask);
    if column.removals().is_some() {
        for (added, changed) in Ones(mask).filter_map(|lane| column.times(Slot::new(block, lane))) {
            hasher.add(added).add(changed);
        }
    }
    hasher
}

fn hash_order_and_removals(column: &Directory, memo: &mut EntryMemo) -> u64 {
    let hash_order = |order: &dyn Chunks<u32>| {
        memo.order.refresh(order.sealed(), 0, &mut |chunk| {
            let mut hasher = Hasher::NEW;
            order.run(chunk..chunk + 1).iter().for_each(|&slot| _ = hasher.add(slot.into()));
            Some(hasher.add(chunk as u64).finish())
        })
    };
    let order = column.order().and_then(hash_order);
    let removals = column.removals().and_then(|log| {
        hash_log(log, true, memo, &mut |number| {
            Some(Hasher::of(number, log.items()[(number - log.first()) as usize].to_bits()))
        })
    });
    Hasher::of(order.unwrap_or(0), removals.unwrap_or(0))
}

/// `item` gives the hash of the item that has a number, with that number.
fn hash_log(
    log: &AnyLog,
    trusted: bool,
    memo: &mut EntryMemo,
    item: &mut dyn FnMut(u64) -> Option<u64>,
) -> Option<u64> {
    let items = memo.log.refresh(trusted.then_some(log.lineage()), log.numbers(), item)?;
    let overdue = log.overdue();
    let since = if overdue.frames == 0 { 0 } else { overdue.end };
    Some({ Hasher::NEW }.add(items).add(log.first()).add(overdue.frames.into()).add(since).finish())
}
