//! What stands around the tabs: the archive, the header, the inspector and the status line.

pub(super) mod header;
pub(super) mod inspector;
mod queries;
pub(super) mod sidebar;
pub(super) mod status;
pub(super) mod values;
