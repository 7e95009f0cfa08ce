//! Work on several threads, with results that do not depend on how many there are.

use std::num::NonZeroUsize;
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::llvm::STACK_BYTES;

/// The results of `work`, in the order of `items`. `jobs` is by default the number of cores.
pub fn map<T: Sync, R: Send>(
    jobs: Option<NonZeroUsize>,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let threads = jobs.min(items.len());
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let share =
        |pool: &ThreadPool| pool.install(|| items.par_iter().with_max_len(1).map(&work).collect());
    // The calling thread does the work if one is enough, or if the system refuses more.
    let shared = (threads > 1).then(|| builder.build_scoped(|thread| thread.run(), share).ok());
    shared.flatten().unwrap_or_else(|| items.iter().map(&work).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::{Mutex, mpsc};
    use std::time::Duration;

    #[test]
    fn results_keep_their_order_when_the_first_ends_last() {
        let (sender, receiver) = mpsc::channel();
        let receiver = Mutex::new(receiver);
        let results = super::map(2.try_into().ok(), &[0, 1, 2], |&item| {
            match item {
                0 => receiver.lock().unwrap().recv_timeout(Duration::from_secs(60)).unwrap(),
                2 => sender.send(()).unwrap(),
                _ => {}
            }
            item
        });
        assert_eq!(results, [0, 1, 2]);
    }
}
