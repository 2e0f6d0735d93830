//! The `main` of an input validator.

use crate::fault::Fault;
use crate::strict::{Strict, place};
use crate::wire::Wire;
use std::io::{self, Read};
use std::process::exit;

/// Runs a validator. `Ok` accepts, provided that the whole input has been read.
///
/// Alone, the program reads standard input and exits 0 or 3 as testlib does, or 42 or 43 when given
/// `--icpc`.
pub fn validator(mut validate: impl FnMut(&mut Strict) -> Result<(), Fault>) -> ! {
    let mut decide = |bytes: &[u8]| {
        let mut input = Strict::new(bytes);
        validate(&mut input).and_then(|()| input.end())
    };
    Wire::serve_if_resident("hardcase-kit/1 validator\n", |wire| {
        let input = wire.blob()?;
        wire.send_outcome(&decide(&input))
    });
    let (valid, invalid) = if std::env::args_os().any(|argument| argument == "--icpc") {
        (42, 43)
    } else {
        (0, 3)
    };
    let mut input = Vec::new();
    let Err(fault) = io::stdin()
        .read_to_end(&mut input)
        .map_err(Fault::from)
        .and_then(|_| decide(&input))
    else {
        exit(valid)
    };
    match fault.offset() {
        Some(offset) => eprintln!("FAIL {}: {fault}", place(&input, offset)),
        None => eprintln!("FAIL {fault}"),
    }
    exit(invalid)
}
