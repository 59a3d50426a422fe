//! The passes that only SPIR-V has.

mod combiner;
mod entry_points;
mod image;
mod module_layout;
mod order_globals;
mod plain_types;
mod pointee_types;
mod pointer_casts;
mod printf;
mod structurize;
mod whole_objects;

pub use combiner::COMBINER;
pub use entry_points::ENTRY_POINTS;
pub use module_layout::MODULE_LAYOUT;
pub use order_globals::ORDER_GLOBALS;
pub use plain_types::PLAIN_TYPES;
pub use pointee_types::POINTEE_TYPES;
pub use pointer_casts::POINTER_CASTS;
pub use printf::PRINTF;
pub use structurize::STRUCTURIZER;
pub use whole_objects::WHOLE_OBJECTS;
