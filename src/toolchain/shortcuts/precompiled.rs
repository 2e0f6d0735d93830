//! Files that cost a few builds to make, and are made only once that is likely to be repaid.

use crate::common::error::{CatchFault, Result};
use crate::common::key::Key;
use crate::common::parallel::lock;
use crate::toolchain::cache::{CachedFolder, Draft};
use crate::toolchain::compile::{Attempt, PRECOMPILED};
use crate::toolchain::machine::Toolchain;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::Path;

/// One command makes them once it has missed them this often. A first stress run misses them less.
const MISSES_THAT_REPAY: u32 = 6;

/// What earlier commands have noted.
#[derive(Serialize, Deserialize)]
enum Demand {
    /// By this many of them.
    Missed(u32),
    CannotBeMade,
}

impl Toolchain {
    /// A folder with the files that `make` leaves under these `names`, if it is there or
    /// `commands_without` have missed it. Nobody in this process waits while another makes it.
    pub(super) fn precompiled(
        &self,
        key: Key,
        names: &[&Path],
        commands_without: u32,
        make: impl FnOnce() -> Result<Attempt>,
    ) -> Result<Option<CachedFolder>> {
        let cache = &self.cache;
        if let Some((folder, ())) = cache.stored_folder(PRECOMPILED, key) {
            return Ok(Some(folder));
        }
        if self.count_miss(key, commands_without) != MISSES_THAT_REPAY {
            return Ok(None);
        }
        let made = cache.drafted_folder(PRECOMPILED, key, |drafts| {
            tracing::debug!(
                "precompiling {}, for this build and later ones",
                names[0].display()
            );
            let attempt = make()?;
            if !attempt.succeeded() {
                tracing::debug!("that failed:\n{}", attempt.finished.stderr.head(10));
                if attempt.finished.exit.stop.is_none() {
                    cache.put_value("demands", key, &Demand::CannotBeMade)?;
                }
                return Ok(Err(()));
            }
            let draft =
                copied(&attempt, names, drafts).map_err(|error| cache.cannot_write(error))?;
            Ok(Ok((draft, ())))
        });
        // A full disk, say, is no reason for the build to fail.
        let made = made.catch_fault()?.ok().and_then(Result::ok);
        Ok(made.map(|(folder, ())| folder))
    }

    fn count_miss(&self, key: Key, commands_without: u32) -> u32 {
        let earlier = || self.cache.get_value("demands", key);
        let before_this_command = || match earlier().unwrap_or(Demand::Missed(0)) {
            Demand::CannotBeMade => MISSES_THAT_REPAY,
            Demand::Missed(commands) if commands >= commands_without => MISSES_THAT_REPAY - 1,
            Demand::Missed(commands) => {
                let _ = (self.cache).put_value("demands", key, &Demand::Missed(commands + 1));
                0
            }
        };
        let mut misses = lock(&self.misses);
        let count = misses.entry(key).or_insert_with(before_this_command);
        *count += 1;
        *count
    }
}

fn copied(attempt: &Attempt, names: &[&Path], drafts: &Path) -> io::Result<Draft> {
    let mut draft = Draft::new(drafts)?;
    for name in names {
        let mut made = attempt
            .sandbox
            .open_left_file(Path::new("build").join(name))?;
        let mut copy = draft.create(name)?;
        io::copy(&mut made, &mut copy)?;
        copy.sync_data()?;
    }
    Ok(draft)
}
