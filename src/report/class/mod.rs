//! A class's results: for a terminal, as a gradebook, and as a page for each contestant.

mod feedback;
mod gradebook;
mod terminal;

pub use feedback::FeedbackReport;
pub use gradebook::GradebookReport;
pub use terminal::ClassReport;
