//! The `main` of an input validator.

use crate::fault::Fault;
use crate::steering::Steering;
use crate::strict::{Strict, place};
use crate::wire::Wire;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::exit;

const GREETING: &str = "hardcase-kit/1 validator\n";
/// The argument with which a resident validator takes requests to run backward.
pub const STEERED: &str = "--hardcase-steered";

/// Runs a validator. `Ok` accepts, provided that the whole input has been read.
///
/// Alone, the program reads standard input and exits 0 or 3 as testlib does, or 42 or 43 when given
/// `--icpc`.
pub fn validator(mut validate: impl FnMut(&mut Strict) -> Result<(), Fault>) -> ! {
    if std::env::args_os().any(|argument| argument == STEERED) {
        Wire::serve_if_resident(GREETING, |wire| {
            let request = wire.blob()?;
            wire.send_blob(&steer(&request, &mut validate))
        });
    }
    let mut decide = |bytes: &[u8]| {
        let mut input = Strict::new(bytes);
        validate(&mut input).and_then(|()| input.end())
    };
    Wire::serve_if_resident(GREETING, |wire| {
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

/// Runs a validator as a steering request says, and returns the trace.
pub fn steer(
    request: &[u8],
    validate: &mut dyn FnMut(&mut Strict) -> Result<(), Fault>,
) -> Vec<u8> {
    let steering = Steering::of(request);
    let mut input = Strict::steered_by(&steering);
    let decide = AssertUnwindSafe(|| validate(&mut input).and_then(|()| input.end()));
    steering.trace(match catch_unwind(decide) {
        Ok(decided) => decided.err().map(|fault| fault.to_string()),
        Err(_) => Some("the validator panicked".to_owned()),
    })
}
