//! Work spread over threads, with results in order.

use super::error::{Error, Result};
use super::interrupt;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

thread_local! {
    /// Whether the [`in_order`] that this thread works for has ended.
    static HAS_ENDED: RefCell<Arc<AtomicBool>> = RefCell::default();
}

/// Whether this thread works on an item whose result will never be taken, since an earlier one
/// ended the work.
pub fn is_needless() -> bool {
    HAS_ENDED.with_borrow(|has_ended| has_ended.load(Relaxed))
}

/// Locks a mutex. A panic elsewhere ends the command anyway, so poison needs no handling of its
/// own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on each item, on one thread for each of `workers`, and hands the results to `take`
/// in the items' order. The first error or break in that order ends the work, so the outcome is the
/// same for any number of workers.
///
/// At most `window` items are started beyond the last one taken, which bounds memory.
pub fn in_order<W: Send, T, R: Send>(
    workers: &mut [W],
    window: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> Result<R> + Sync,
    take: impl FnMut(R) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let items = Mutex::new(items.fuse().enumerate());
    let queue = Mutex::new(Queue {
        take,
        next: 0,
        ready: BTreeMap::new(),
        ended: None,
        waiting: 0,
    });
    let moved = Condvar::new();
    let has_ended = Arc::new(AtomicBool::new(false));
    let serve = |worker: &mut W| {
        let _guard = EndOnPanic {
            queue: &queue,
            moved: &moved,
        };
        loop {
            let Some((index, item)) = lock(&items).next() else {
                return;
            };
            let mut shared = lock(&queue);
            while shared.ended.is_none() && index >= shared.next + window {
                shared.waiting += 1;
                shared = moved.wait(shared).unwrap_or_else(PoisonError::into_inner);
                shared.waiting -= 1;
            }
            if shared.ended.is_some() {
                return;
            }
            drop(shared);
            let result = interrupt::check().and_then(|()| work(worker, item));
            let failed = result.is_err();
            let mut shared = lock(&queue);
            shared.deliver(index, result);
            has_ended.store(shared.ended.is_some(), Relaxed);
            if shared.waiting > 0 {
                moved.notify_all();
            }
            if failed || shared.ended.is_some() {
                return;
            }
        }
    };
    let workers = Vec::from_iter(workers.iter_mut().map(Mutex::new));
    on_threads(workers.len(), &|index| {
        let outer = HAS_ENDED.replace(has_ended.clone());
        serve(&mut lock(&workers[index]));
        HAS_ENDED.set(outer);
    });
    lock(&queue).ended.take().unwrap_or(Ok(()))
}

/// Number 0 runs on this thread. It is not generic, since each copy of a thread's start slows the
/// build.
fn on_threads(count: usize, serve: &(dyn Fn(usize) + Sync)) {
    thread::scope(|scope| {
        for index in 1..count {
            // If no thread can be had, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, move || serve(index));
        }
        if count > 0 {
            serve(0);
        }
    });
}

/// Runs `work` on every item, and returns the results in order.
pub fn map<W: Send, T, R: Send>(
    workers: &mut [W],
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    in_order(workers, 1 << 16, items, work, |result| {
        results.push(result);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(results)
}

struct Queue<F, R> {
    take: F,
    next: usize,
    ready: BTreeMap<usize, Result<R>>,
    ended: Option<Result<()>>,
    waiting: usize,
}

impl<F: FnMut(R) -> Result<ControlFlow<()>>, R> Queue<F, R> {
    fn deliver(&mut self, index: usize, result: Result<R>) {
        self.ready.insert(index, result);
        while self.ended.is_none()
            && let Some(result) = self.ready.remove(&self.next)
        {
            self.next += 1;
            match result.and_then(&mut self.take) {
                Ok(ControlFlow::Continue(())) => {}
                stop => self.ended = Some(stop.map(drop)),
            }
        }
    }
}

/// Keeps the other workers from waiting for ever for the result of one that panicked.
struct EndOnPanic<'a, F, R> {
    queue: &'a Mutex<Queue<F, R>>,
    moved: &'a Condvar,
}

impl<F, R> Drop for EndOnPanic<'_, F, R> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(self.queue).ended = Some(Err(Error::Interrupted));
            self.moved.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU64, Ordering};
    use std::time::Duration;

    #[test]
    fn a_later_item_learns_that_an_earlier_one_has_ended_the_work() {
        let both = std::sync::Barrier::new(2);
        let work = |(): &mut (), item: u32| {
            assert!(!is_needless());
            both.wait();
            while item == 1 && !is_needless() {
                thread::yield_now();
            }
            Ok(item)
        };
        in_order(&mut [(); 2], 2, 0..2, work, |_| Ok(ControlFlow::Break(()))).unwrap();
        assert!(!is_needless());
    }

    #[test]
    fn the_first_failure_in_order_wins_even_if_a_later_one_comes_sooner() {
        let work = |(): &mut (), item: u64| {
            thread::sleep(Duration::from_millis(if item == 3 { 50 } else { 0 }));
            if item >= 3 {
                Err(Error::Usage(item.to_string()))
            } else {
                Ok(item)
            }
        };
        assert_eq!(
            map(&mut [(); 4], 0..100, work).unwrap_err().to_string(),
            "3"
        );
    }

    #[test]
    fn workers_stay_within_the_window() {
        let furthest = AtomicU64::new(0);
        let work = |(): &mut (), item: u64| {
            thread::sleep(Duration::from_millis(if item == 0 { 50 } else { 0 }));
            Ok(furthest.fetch_max(item, Ordering::SeqCst))
        };
        in_order(&mut [(); 3], 5, 0.., work, |_| Ok(ControlFlow::Break(()))).unwrap();
        assert!(furthest.into_inner() < 5);
    }
}
