//! Work on a thread of its own, so that a panic or a fatal error in LLVM ends only that thread.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, mpsc};
use std::thread;

use super::ffi;

/// Clang recurses once for each operator of an expression, and generated kernels have long ones.
/// Only the pages that are used take memory.
pub const STACK_BYTES: usize = 256 << 20;

type Report = Box<dyn Fn(String)>;

thread_local! {
    /// On a guest's thread, this tells the caller of a fatal error.
    static REPORT: RefCell<Option<Report>> = const { RefCell::new(None) };
}

/// What becomes of the thread that has given an outcome.
enum Thread {
    Ends,
    SleepsForever,
}

/// Whether this thread is one that [`run`] started.
pub fn is_guest() -> bool {
    REPORT.try_with(|report| report.borrow().is_some()).unwrap_or(false)
}

/// Runs `work` on a thread of its own. The error is the text of a panic or of a fatal error.
pub fn run<T: Send + 'static>(
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, String> {
    let (sender, receiver) = mpsc::channel();
    let body = move || {
        silence_panics();
        let failures = sender.clone();
        let report = move |cause| _ = failures.send((Err(cause), Thread::SleepsForever));
        REPORT.set(Some(Box::new(report)));
        // SAFETY: the hook does not return.
        unsafe { ffi::OclOnFatalErrorInThread(abandon) };
        let outcome = panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            format!("panic: {}", text.or(panic.downcast_ref().copied()).unwrap_or_default())
        });
        let _ = sender.send((outcome, Thread::Ends));
    };
    let builder = thread::Builder::new().name("ocl-opt".into()).stack_size(stack_bytes);
    let thread = builder.spawn(body).map_err(|cause| format!("cannot start a thread: {cause}"))?;
    let (outcome, fate) = receiver.recv().map_err(|_| "the thread gave no outcome")?;
    if let Thread::Ends = fate {
        let _ = thread.join();
    }
    outcome
}

/// LLVM exits if this returns, and its frames can be neither unwound nor jumped over.
extern "C" fn abandon(reason: *const c_char, function: *const c_char) -> ! {
    // SAFETY: both are C strings.
    let [reason, function] = [reason, function].map(|it| unsafe { CStr::from_ptr(it) });
    let cause = format!("LLVM gave up: {}", reason.to_string_lossy());
    let cause = with_function(cause, &function.to_string_lossy());
    REPORT.with_borrow(|it| it.as_ref().map(|report| report(cause)));
    loop {
        thread::park();
    }
}

/// Adds the function in which LLVM failed, if that is known and the text does not have it.
pub(super) fn with_function(cause: String, function: &str) -> String {
    match function.is_empty() || cause.contains("In function: ") {
        true => cause,
        false => format!("{cause} (in '{function}')"),
    }
}

/// The panics of all other threads go to the hook that was there before.
fn silence_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_guest() {
                previous(panic);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use inkwell::context::Context;

    use crate::Options;

    fn panics() {
        assert_eq!(
            super::run(super::STACK_BYTES, || panic!("on purpose")),
            Err::<(), _>("panic: on purpose".into())
        );
    }

    fn makes_llvm_give_up() {
        let outcome = super::run(super::STACK_BYTES, || {
            let (context, ir) =
                (Context::create(), b"define i8 @f() { %x = add i8 1, 0 ret i8 %x }");
            let passes = Some("function(instcombine<verify-fixpoint;max-iterations=0>)".into());
            let module = crate::parse_ir(&context, ir, "f").unwrap();
            crate::lower(&module, &Options { passes, ..Options::default() }).is_ok()
        });
        assert!(outcome.unwrap_err().starts_with("LLVM gave up: Instruction Combining"));
    }

    /// The test runs itself in a child process, to see what is printed.
    #[test]
    fn failures_are_silent_errors() {
        const NAME: &str = "failures_are_silent_errors";
        if std::env::var_os(NAME).is_some() {
            panics();
            return makes_llvm_give_up();
        }
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let output = child.args([NAME, "--nocapture"]).env(NAME, "1").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    }
}
