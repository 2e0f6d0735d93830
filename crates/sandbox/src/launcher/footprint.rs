//! Keeping the launcher small. A child's peak memory is never reported below its parent's.

use super::sys;
use std::fs::{self, File};
use std::io::Write;

/// Each cut takes time, so the pieces are coarse except where the launcher is busy: near its own
/// code, and in the last part of a mapping, where the linker puts the libraries that all else uses.
const NEAR: usize = 512 << 10;
const LAST: usize = 1536 << 10;
const COARSE: usize = 64 << 10;

/// What is needed to shrink this process, opened while `/proc` still allows it.
pub struct Footprint {
    maps: String,
    clear_refs: Option<File>,
}

impl Footprint {
    pub fn open() -> Footprint {
        let clear_refs = File::options()
            .write(true)
            .open("/proc/self/clear_refs")
            .ok();
        Footprint {
            maps: fs::read_to_string("/proc/self/maps").unwrap_or_default(),
            clear_refs,
        }
    }

    /// Unmaps the code that only set-up needed, and starts counting the peak afresh.
    pub fn shed(self) {
        let fine = sys::constant(libc::_SC_PAGESIZE).max(16 << 10);
        let own_code = advise as *const () as usize;
        let mut clean = Vec::new();
        // Code, and the constants in front of it, are never written to, so their pages can be read
        // in again.
        for line in self.maps.lines() {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let &[range, rights, offset, _, _, path, ..] = &fields[..] else {
                continue;
            };
            let is_clean =
                rights == "r-xp" || (rights == "r--p" && offset.bytes().all(|digit| digit == b'0'));
            let bounds: Vec<usize> = range
                .split('-')
                .filter_map(|bound| usize::from_str_radix(bound, 16).ok())
                .collect();
            if is_clean
                && path.starts_with('/')
                && let [start, end] = bounds[..]
            {
                // One fault may map megabytes of a file, but never past the end of a mapping: so
                // cut it into many.
                let mut piece = start;
                while piece < end {
                    let is_busy = end - piece < LAST || piece.abs_diff(own_code) < NEAR;
                    let size = if is_busy { fine } else { COARSE };
                    advise(piece, size.min(end - piece), libc::MADV_RANDOM);
                    piece += 2 * size;
                }
                clean.push((start, end - start));
            }
        }
        for (start, length) in clean {
            advise(start, length, libc::MADV_DONTNEED);
        }
        if let Some(mut clear_refs) = self.clear_refs {
            let _ = clear_refs.write_all(b"5");
        }
    }
}

fn advise(start: usize, length: usize, advice: i32) {
    // SAFETY: the range lies in a read-only mapping of a file, whose contents stay the same
    // whatever the advice.
    unsafe { libc::madvise(start as *mut libc::c_void, length, advice) };
}
