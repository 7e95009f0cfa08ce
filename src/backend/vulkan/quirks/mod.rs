//! What only a fault of a driver or an application needs. `--print-quirks` lists them.

pub mod double_rounding;
pub mod forgotten_facts;
pub mod idle_barriers;
pub mod linear_switches;
pub mod long_chains;
pub mod long_tables;
pub mod loop_values;
pub mod odd_records;
pub mod unheld_buffers;
pub mod unsigned_floats;
pub mod zero_divisions;
