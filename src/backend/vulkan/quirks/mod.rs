//! What only a fault of a driver or an application needs. `--print-quirks` lists them.

pub mod double_rounding;
pub mod idle_barriers;
pub mod linear_switches;
pub mod long_chains;
pub mod long_tables;
pub mod odd_records;
