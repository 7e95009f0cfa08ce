//! Stamps: short texts in the code that say which reflection goes with each kernel.
//!
//! A reflection that is written beside IR cannot name code that does not exist yet, so the code
//! names the reflection. A stamp is [`PREFIX`] and then digests, with dots between them: of the
//! kernel's name, of its reflection without the members of structs, and of its whole reflection.
//! The last is there only if members are known, since one source can be compiled with or without.

use std::collections::HashMap;

use crate::{Kernel, sha256};

const PREFIX: &str = "ocl-layout.";
/// The digests guard against accidents only, so 64 bits are plenty.
const DIGITS: usize = 16;

impl Kernel {
    /// The text that `ocl-opt` puts into this kernel's code, and that
    /// [`Reflection::fits`](crate::Reflection::fits) looks for.
    pub fn stamp(&self) -> String {
        format!("{PREFIX}{}", self.digests().join("."))
    }

    /// Takes out the members of structs, which do not change the code.
    pub fn forget_members(&mut self) {
        for argument in &mut self.arguments {
            (argument.members, argument.element_size) = (Vec::new(), None);
        }
    }

    fn digests(&self) -> Vec<String> {
        let json = |kernel: &Self| serde_json::to_vec(kernel).expect("all keys are strings");
        let mut plain = self.clone();
        plain.forget_members();
        let mut parts = vec![self.name.clone().into_bytes(), json(&plain)];
        if plain != *self {
            parts.push(json(self));
        }
        parts.iter().map(|part| sha256(part)[..DIGITS].to_owned()).collect()
    }
}

/// Whether `code` has a stamp for one of the kernels that another reflection gave it.
pub(crate) fn contradicts(code: &[u8], kernels: &[Kernel]) -> bool {
    let text = String::from_utf8_lossy(code);
    let mut stamps = HashMap::new();
    for rest in text.split(PREFIX).skip(1) {
        let end = rest.find(|c: char| !c.is_ascii_hexdigit() && c != '.').unwrap_or(rest.len());
        let digests = Vec::from_iter(rest[..end].split('.'));
        stamps.insert(digests[0], digests);
    }
    kernels.iter().map(Kernel::digests).any(|own| {
        stamps.get(&*own[0]).is_some_and(|found| found.iter().zip(&own).any(|(a, b)| a != b))
    })
}
