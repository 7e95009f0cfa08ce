//! Reflection that can be read can be written, and reads back the same.

#![no_main]

use ocl_reflection::Reflection;

libfuzzer_sys::fuzz_target!(|json: &str| {
    if let Ok(reflection) = Reflection::from_json(json) {
        assert_eq!(Reflection::from_json(&reflection.to_json()).unwrap(), reflection);
    }
});
