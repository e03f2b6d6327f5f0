pub struct Window;
pub(crate) fn open_window(
    _: Option<std::path::PathBuf>,
    _: Vec<std::path::PathBuf>,
    _: Option<crate::Problem>,
) -> Result<(), crate::Error> {
    Ok(())
}
