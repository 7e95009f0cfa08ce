//! Constants that hold addresses, which only a loader could fill in.

use crate::llvm::Value;

/// The variable that a constant is based on, if there is an address in its initialiser.
pub fn table_of_addresses(value: Value) -> Option<Value> {
    fn has_address(constant: Value) -> bool {
        constant.as_global_variable().is_some()
            || constant.as_function().is_some()
            || constant.operands().any(has_address)
    }
    match value.as_global_variable() {
        Some(_) => value.initializer().is_some_and(has_address).then_some(value),
        None if value.is_constant() && value.as_function().is_none() => {
            value.operands().find_map(table_of_addresses)
        }
        None => None,
    }
}
