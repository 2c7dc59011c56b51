//! Bytes by entry, and how full the blocks are.

use crate::request::Answer;
use ecs::reflect::{Entry, Matches, Reflect};
use ecs::{EntryReport, World};
use serde_json::json;

/// Beyond so many blocks, a cell of the picture stands for several.
const MOST_CELLS: usize = 4096;

pub fn report<W: World + Reflect>(world: &W, component: Option<&str>) -> Answer {
    let with = component.map(Entry::component).transpose()?;
    let blocks = Matches::new(world, &[], &[]).blocks().last().map_or(0, |(last, _)| last + 1);
    let per_cell = blocks.div_ceil(MOST_CELLS).max(1);
    let mut cells = vec![0; blocks.div_ceil(per_cell)];
    Matches::new(world, with.as_slice(), &[])
        .blocks()
        .for_each(|(block, count)| cells[block / per_cell] += count);

    let memory = world.memory();
    let row = |entry: &EntryReport| {
        json!({
            "name": entry.name,
            "kind": format!("{:?}", entry.kind).to_lowercase(),
            "count": entry.count,
            "bytes": entry.bytes,
            "transient": entry.transient,
            "alwaysCopied": entry.always_copied,
        })
    };
    Ok(json!({
        "entries": Vec::from_iter(memory.entries.iter().map(row)),
        "overhead": memory.overhead,
        "total": memory.total(),
        "blocks": memory.blocks,
        "scattered": memory.scattered,
        "blocksPerCell": per_cell,
        "cells": cells,
    }))
}
