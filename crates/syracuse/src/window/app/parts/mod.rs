//! The parts of the app's state. Each keeps one thing straight, and knows nothing of the app.

pub mod debugger;
pub mod display;
pub mod health;
pub mod keyboard;
pub mod mouse;
pub mod next_machine;
pub mod pace;
pub mod settings;
pub mod titles;
pub mod views;
