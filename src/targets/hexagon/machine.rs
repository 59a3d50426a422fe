//! What the shared machine passes need to know of Hexagon.

use super::Hexagon;
use crate::pipeline::target::Machine;

impl Machine for Hexagon {}
