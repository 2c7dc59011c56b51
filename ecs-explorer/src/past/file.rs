//! A recording as a file, to compare runs in two processes. `docs/reference/formats.md` describes it.

use super::Recording;
use ecs::World;
use ecs::bounds::{Cloneable, Persistent};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, ErrorKind, Read, Write};

/// The most that the page reads or writes.
pub const MOST_FILE_BYTES: usize = 256 << 20;

const MAGIC: &[u8; 16] = b"ecs recording 1\n";
/// It stands in place of a frame's number after the last frame.
const END: u64 = u64::MAX;

impl<W: World + Cloneable + Clone + Persistent + Serialize + DeserializeOwned> Recording<W> {
    /// Writes the end of each frame, as a whole save. The steps within frames are left out.
    ///
    /// # Errors
    /// If writing fails, or the world cannot be saved.
    pub fn save(&mut self, mut to: impl Write) -> io::Result<()> {
        self.save_part(0, &mut to, usize::MAX)
    }

    /// The same from a frame on, for as many as fit in `max_bytes`.
    pub(crate) fn save_part(
        &mut self,
        from: u64,
        to: &mut dyn Write,
        max_bytes: usize,
    ) -> io::Result<()> {
        let frames = self
            .frames
            .iter()
            .filter(|frame| frame.number >= from)
            .map(|frame| (frame.number, frame.end()));
        let mut room = max_bytes - MAGIC.len() - size_of_val(&END);
        to.write_all(MAGIC)?;
        for (place, (number, end)) in Vec::from_iter(frames).into_iter().enumerate() {
            let mut save = Vec::new();
            ecs::save(self.view(end).map_err(io::Error::other)?, &mut save)
                .map_err(io::Error::other)?;
            room = match room.checked_sub(16 + save.len()) {
                Some(room) => room,
                None if place == 0 => {
                    return Err(io::Error::other(format!(
                        "one frame takes more than {} MiB",
                        max_bytes >> 20
                    )));
                }
                None => break,
            };
            to.write_all(&[number.to_le_bytes(), (save.len() as u64).to_le_bytes()].concat())?;
            to.write_all(&save)?;
        }
        to.write_all(&END.to_le_bytes())
    }

    /// Reads what [`save`](Self::save) or the page has written. Its frames share no memory.
    ///
    /// # Errors
    /// If reading fails, or this is not a whole recording of such a world.
    pub fn load(mut from: impl Read) -> io::Result<Self> {
        Self::load_part(&mut from, usize::MAX)
    }

    /// The same, but it stops once the frames take so many bytes.
    pub(crate) fn load_part(from: &mut dyn Read, max_bytes: usize) -> io::Result<Self> {
        let invalid = |why: String| io::Error::new(ErrorKind::InvalidData, why);
        if read_exactly(from, MAGIC.len() as u64).ok().is_none_or(|start| start != MAGIC) {
            return Err(invalid("this is not a recording, or it is from a later release".into()));
        }
        let mut recording = Self::within(usize::MAX);
        recording.checksum = Some(|world| world.checksum().ok());
        while recording.heap_bytes() <= max_bytes
            && let Some(number) = Some(read_number(from)?).filter(|&number| number != END)
        {
            if recording.frames.back().is_some_and(|last| last.number + 1 != number) {
                return Err(invalid(format!("frame {number} of the recording is out of order")));
            }
            let length = read_number(from)?;
            let world = ecs::load(&mut &read_exactly(from, length)?[..]);
            recording.end_frame(
                number,
                &world.map_err(|error| {
                    invalid(format!("frame {number} of the recording: {error}"))
                })?,
            );
        }
        Ok(recording)
    }
}

/// Takes memory only for the bytes that are there, whatever the length claims.
fn read_exactly(from: &mut dyn Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match from.take(length).read_to_end(&mut bytes)? as u64 == length {
        true => Ok(bytes),
        false => Err(io::Error::new(ErrorKind::UnexpectedEof, "the recording is cut short")),
    }
}

fn read_number(from: &mut dyn Read) -> io::Result<u64> {
    Ok(u64::from_le_bytes(read_exactly(from, 8)?.try_into().expect("it has 8 bytes")))
}
