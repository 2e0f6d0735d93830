//! The `main` of a reference solver.

use crate::fault::Fault;
use crate::reader::Reader;
use crate::wire::Wire;
use std::io::{self, BufWriter, Write};
use std::process::exit;

/// Runs a solver, which reads one input and writes its answer to the second argument. The answer is
/// streamed.
///
/// Alone, the program is an ordinary solution that uses standard input and output.
pub fn solver(mut solve: impl FnMut(&mut Reader, &mut dyn Write) -> Result<(), Fault>) -> ! {
    let mut answer = |mut input: Reader, sink: &mut dyn Write| {
        let mut output = BufWriter::with_capacity(1 << 16, sink);
        solve(&mut input, &mut output)?;
        Ok(output.flush()?)
    };
    Wire::serve_if_resident("hardcase-kit/1 solver\n", |wire| {
        let input = wire.blob()?;
        let outcome = answer(Reader::of_input(&input[..]), &mut Blobs(wire));
        wire.send_blob(b"")?;
        wire.send_outcome(&outcome)
    });
    if let Err(fault) = answer(
        Reader::of_input(io::stdin().lock()),
        &mut io::stdout().lock(),
    ) {
        eprintln!("{fault}");
        exit(1)
    }
    exit(0)
}

/// Sends each write as one blob of a stream.
struct Blobs<'a>(&'a mut Wire);

impl Write for Blobs<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            self.0.send_blob(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
