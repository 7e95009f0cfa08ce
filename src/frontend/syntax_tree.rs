//! Reads what clang prints for `-ast-dump`.
//!
//! ```text
//! |-FunctionDecl 0x5581 <k.cl:1:1, col:70> col:35 used fmax 'int (int, int)'
//! | |-ParmVarDecl 0x5582 <col:40, col:44> col:44 used a '__private int'
//! | `-OverloadableAttr 0x5583 <col:16>
//! ```

use std::collections::BTreeSet;

/// The names of the overloadable functions outside classes. In C++ every function is one.
pub fn overloads_in_dump(dump: &str, is_cpp: bool) -> BTreeSet<String> {
    let (mut names, mut function) = (BTreeSet::new(), None);
    for line in dump.lines() {
        let node = line.trim_start_matches(['|', '`', '-', ' ']);
        let depth = line.len() - node.len();
        // In C, a function that is declared in a block hides the outer ones by the language's rules.
        let is_function = node.starts_with("FunctionDecl ") && (is_cpp || depth == 2);
        if is_function {
            let head = node.split_once(" '").map_or("", |(head, _)| head);
            function = head.rsplit(' ').next().filter(|_| !head.contains(" implicit "));
        }
        if (is_function && is_cpp) || (node.starts_with("OverloadableAttr ") && depth == 4) {
            names.extend(function.map(str::to_owned));
        }
    }
    names
}
