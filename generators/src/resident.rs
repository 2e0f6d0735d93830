//! The resident side of hardcase's protocol, which `docs/internals.md` describes.

use crate::choices::{Case, Choices, Ending};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::fd::{AsFd, FromRawFd};
use std::os::unix::fs::FileExt;

/// Sent first. hardcase also looks for it in a binary, to tell a kit program from a plain one.
const GREETING: &str = "hardcase-kit/1 generator\n";
const DRAW: u64 = 1;
const REPLAY: u64 = 2;
const WALK: u64 = 3;
/// A walk ends early once it has sent this many bytes of cases.
const MAX_WALK_BYTES: usize = 1 << 20;

/// Answers requests until hardcase closes the socket.
pub(crate) fn serve(choices: &mut Choices, case: Case) -> io::Result<()> {
    // SAFETY: hardcase sets `HARDCASE_RESIDENT` only where it has opened descriptor 3, and nothing
    // else owns that.
    let socket = unsafe { File::from_raw_fd(3) };
    let printed = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut wire = Wire {
        requests: BufReader::new(&socket),
        replies: BufWriter::new(&socket),
        printed,
    };
    wire.send_blob(std::hint::black_box(GREETING).as_bytes())?;
    loop {
        wire.replies.flush()?;
        if wire.requests.fill_buf()?.is_empty() {
            return Ok(());
        }
        match wire.number()? {
            DRAW => {
                let seed = wire.number()?;
                let cap = wire.number()?;
                let recording = wire.number()? == 1;
                choices.draw(case, seed, cap, recording, &mut || {
                    wire.take_printed().map(drop)
                })?;
                wire.send_case(choices, Ending::Made)?;
            }
            REPLAY => {
                let fill = wire.number()?;
                let limit = wire.number()? as usize;
                choices.given = wire.numbers()?;
                let ending = choices.replay(case, fill, limit);
                wire.send_case(choices, ending)?;
            }
            WALK => walk(&mut wire, choices, case)?,
            _ => return Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

/// Runs up to `steps` cases in odometer order. It skips the first `skip` of them, then sends
/// every `stride`th.
fn walk(wire: &mut Wire, choices: &mut Choices, case: Case) -> io::Result<()> {
    let steps = wire.number()?;
    let mut skip = wire.number()?;
    let stride = wire.number()?;
    let limit = wire.number()? as usize;
    choices.given = wire.numbers()?;
    let mut made = 0;
    let mut sent_bytes = 0;
    let mut has_more = true;
    // Whether the last case was not sent, so that what it printed is still in standard output.
    let mut unsent = false;
    for _ in 0..steps {
        choices.silent = skip > 0;
        if unsent && skip == 0 {
            wire.take_printed()?;
        }
        let ending = choices.replay(case, 0, limit);
        unsent = ending == Ending::Discarded || (ending == Ending::Made && skip > 0);
        if !unsent {
            sent_bytes += wire.send_case(choices, ending)?;
        }
        if ending == Ending::Made {
            made += 1;
            skip = skip.checked_sub(1).unwrap_or(stride - 1);
        }
        has_more = choices.advance();
        if !has_more || sent_bytes >= MAX_WALK_BYTES || ending == Ending::TooManyChoices {
            break;
        }
    }
    choices.silent = false;
    wire.take_printed()?;
    wire.send_numbers([0, made, u64::from(has_more), choices.given.len() as u64])?;
    wire.send_numbers(choices.given.iter().copied())
}

struct Wire<'a> {
    requests: BufReader<&'a File>,
    replies: BufWriter<&'a File>,
    /// Standard output, which hardcase has made a file open for appending.
    printed: File,
}

impl Wire<'_> {
    fn number(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.requests.read_exact(&mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn numbers(&mut self) -> io::Result<Vec<u64>> {
        (0..self.number()?).map(|_| self.number()).collect()
    }

    fn send_numbers(&mut self, numbers: impl IntoIterator<Item = u64>) -> io::Result<()> {
        numbers
            .into_iter()
            .try_for_each(|number| self.replies.write_all(&number.to_le_bytes()))
    }

    fn send_blob(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.send_numbers([bytes.len() as u64])?;
        self.replies.write_all(bytes)
    }

    /// Sends the ending, each choice's rank and highest rank, and the text. Returns the size of the
    /// last two.
    fn send_case(&mut self, choices: &Choices, ending: Ending) -> io::Result<usize> {
        self.send_numbers([ending as u64, 2 * choices.record.len() as u64])?;
        self.send_numbers(
            choices
                .record
                .iter()
                .flat_map(|choice| [choice.rank, choice.max_rank]),
        )?;
        let mut text = self.take_printed()?;
        text.extend_from_slice(&choices.text);
        self.send_blob(&text)?;
        Ok(text.len() + 16 * choices.record.len())
    }

    /// Takes what the generator wrote to standard output.
    fn take_printed(&mut self) -> io::Result<Vec<u8>> {
        io::stdout().flush()?;
        let mut text = vec![0; self.printed.metadata()?.len() as usize];
        if !text.is_empty() {
            self.printed.read_exact_at(&mut text, 0)?;
            self.printed.set_len(0)?;
        }
        Ok(text)
    }
}
