//! `-v`: a log of builds, runs, retries and their reasons, on standard error.

use super::console;
use crate::common::text;
use std::io::{self, Write};
use tracing::Level;

pub fn enable() {
    tracing_subscriber::fmt()
        .with_max_level(Level::DEBUG)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_level(false)
        .with_target(false)
        .with_writer(|| LogLine)
        .init();
}

/// Writes through the console, which steps around the progress bar and escapes users' text.
struct LogLine;

impl Write for LogLine {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        console::inform(text::lossless(line).trim_end());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
