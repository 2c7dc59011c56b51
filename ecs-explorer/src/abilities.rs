//! What the explorer can do with a world, by the traits that the world has.

// These are public only for `start!`.
#![allow(missing_docs)]

use crate::past::Recording;
use ecs::bounds::{Cloneable, Comparable, Persistent};
use ecs::reflect::{self, Reflect};
use ecs::{ByNameError, Difference, Entity, World};
use std::io;
use std::marker::PhantomData;

pub struct Abilities<W: World> {
    pub cloning: Option<Cloning<W>>,
    pub diff: Option<Diff<W>>,
    pub saving: Option<Saving<W>>,
}

pub struct Cloning<W: World> {
    /// Makes a recording that keeps within so many bytes.
    pub(crate) recording: fn(usize) -> Recording<W>,
    pub(crate) copy: fn(&mut W, Entity) -> Result<Entity, ByNameError>,
}

/// [`World::diff_at_most`].
pub type Diff<W> = fn(&W, &W, usize) -> Vec<Difference>;

pub struct Saving<W: World> {
    pub(crate) save: fn(&mut Recording<W>, u64, &mut dyn io::Write, usize) -> io::Result<()>,
    pub(crate) load: fn(&mut dyn io::Read, usize) -> io::Result<Recording<W>>,
}

impl<W: World> Abilities<W> {
    pub(crate) fn cloning(&self) -> Result<&Cloning<W>, &'static str> {
        self.cloning.as_ref().ok_or("this needs `#[derive(Clone)]` on the world")
    }

    pub(crate) fn diff(&self) -> Result<Diff<W>, &'static str> {
        self.diff.ok_or("this needs `#[derive(Clone, PartialEq)]` on the world")
    }

    pub(crate) fn saving(&self) -> Result<&Saving<W>, &'static str> {
        self.saving
            .as_ref()
            .ok_or("this needs `#[derive(Clone)]` and `#[world(serde)]` on the world")
    }
}

/// An inherent constant of this is chosen where its bounds hold for `W`, and that of [`Lacks`] where they do not.
pub struct Probe<W>(PhantomData<W>);

pub trait Lacks<W: World> {
    const CLONING: Option<Cloning<W>> = None;
    const DIFF: Option<Diff<W>> = None;
    const SAVING: Option<Saving<W>> = None;
}

impl<W: World> Lacks<W> for Probe<W> {}

impl<W: World + Reflect + Cloneable + Clone> Probe<W> {
    pub const CLONING: Option<Cloning<W>> =
        Some(Cloning { recording: Recording::within, copy: reflect::clone_entity });
}

impl<W: World + Cloneable + Comparable> Probe<W> {
    pub const DIFF: Option<Diff<W>> = Some(W::diff_at_most);
}

impl<W: World + Cloneable + Clone + Persistent + serde::Serialize + serde::de::DeserializeOwned>
    Probe<W>
{
    pub const SAVING: Option<Saving<W>> =
        Some(Saving { save: Recording::save_part, load: Recording::load_part });
}
